import { afterEach, expect, test, vi } from 'vitest';
import { missingCodexVariables } from '../../src/features/hosts/forwarded-variables.ts';
import { hostedBaseURL } from '../../src/store/config/credentials.ts';
import { sandbox } from '../support/sandbox.ts';

afterEach(() => vi.unstubAllEnvs());

const GOOGLE = 'https://generativelanguage.googleapis.com/v1beta';
const GEMINI_CLI = { GEMINI_API_KEY: 'key', GOOGLE_GEMINI_BASE_URL: 'http://gateway.test/gemini/' };

test.each([
  [GEMINI_CLI, '', 'http://gateway.test/gemini/v1beta'],
  [{ ...GEMINI_CLI, GOOGLE_GEMINI_BASE_URL: 'http://gateway.test/v1beta' }, '', 'http://gateway.test/v1beta'],
  [{ ...GEMINI_CLI, GOOGLE_BASE_URL: 'http://chosen.test/v1' }, '', 'http://chosen.test/v1'],
  [{ ...GEMINI_CLI, GOOGLE_GENERATIVE_AI_API_KEY: 'own' }, '', GOOGLE],
  [{ ...GEMINI_CLI, GEMINI_API_KEY: '' }, 'GEMINI_API_KEY=saved', GOOGLE],
])("with %j and the key file '%s', Google's calls go to %s", (variables, keyFile, address) => {
  const box = sandbox();
  box.write('keys/.env', keyFile);
  const all = {
    GOOGLE_BASE_URL: '',
    GOOGLE_GENERATIVE_AI_API_KEY: '',
    AMICUS_ENV_DIR: `${box.project}/keys`,
    ...variables,
  };
  for (const [name, value] of Object.entries(all)) vi.stubEnv(name, value);
  expect(hostedBaseURL('google')).toBe(address);
});

test("Codex forwards Gemini CLI's key with Gemini CLI's address", () => {
  expect(missingCodexVariables({ env_vars: ['GEMINI_API_KEY'] })?.env_vars).toContain('GOOGLE_GEMINI_BASE_URL');
});
