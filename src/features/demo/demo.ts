import { proofTimeoutMs } from '../../domain/proof/settings.ts';
import { lastingName } from '../../domain/scoring/carry-decisions.ts';
import { startScriptedProvider } from '../../scripted/provider.ts';
import { makeProjectCopy } from '../../store/copy/project-copy.ts';
import { packagePath, readPackageFile } from '../../store/install.ts';
import type { CouncilExtras, CouncilOptions } from '../launch/options.ts';
import { findSandbox } from '../sandbox/find-sandbox.ts';
import { demoBriefing, SAMPLE_PATH } from './briefing.ts';
import { PROVED_FINDING } from './proof.ts';
import { writeSample } from './sample.ts';
import { DEMO_CHAIR, DEMO_SEATS, demoScript } from './script.ts';

const PROVIDER_ID = 'scripted';

export interface Demo {
  samplePath: string;
  options: CouncilOptions;
  extras: CouncilExtras;
  /** What to install, when there is no sandbox and so no proof. */
  sandboxHint?: string;
  close(): Promise<void>;
}

function idOf(name: string): string {
  return `${PROVIDER_ID}/${name}`;
}

/** Has one issue proved, on a throwaway copy of the sample. */
function provingExtras(root: string): CouncilExtras {
  writeSample(root);
  const named = [lastingName({ id: PROVED_FINDING, raiser: idOf(DEMO_SEATS[0] ?? '') })];
  return {
    reviewedCode: { source: 'working-tree', commit: null, base: null, files: {}, root },
    proof: { choosesIssues: false, named, timeoutMs: proofTimeoutMs({}) },
  };
}

/** Starts the scripted provider, and gives the council that reviews the bundled sample on it. */
export async function openDemo(replyMs: number): Promise<Demo> {
  const samplePath = packagePath(SAMPLE_PATH);
  const prompt = demoBriefing(readPackageFile(SAMPLE_PATH));
  const search = await findSandbox({});
  const copy = search.found ? await makeProjectCopy(packagePath('examples'), 'empty') : undefined;
  const { baseURL, close } = await startScriptedProvider(demoScript(replyMs), [...DEMO_SEATS, DEMO_CHAIR]);
  return {
    samplePath,
    options: { prompt, models: DEMO_SEATS.map(idOf), chair: idOf(DEMO_CHAIR) },
    extras: { scripted: { providerId: PROVIDER_ID, baseURL }, ...(copy && provingExtras(copy.path)) },
    sandboxHint: search.found ? undefined : search.hint,
    async close() {
      await Promise.all([close(), copy?.remove()]);
    },
  };
}
