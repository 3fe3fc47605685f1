import { findSandbox } from '../../src/features/sandbox/find-sandbox.ts';

const search = await findSandbox();

if (!search.found) {
  if (process.env.REQUIRE_SANDBOX) throw new Error(`${search.reason} ${search.hint}`);
  console.warn(`Skipping the tests that need a sandbox. ${search.reason} ${search.hint}`);
}

/** Tests that need it are skipped when it is undefined. */
export const realSandbox = search.found ? search.sandbox : undefined;
