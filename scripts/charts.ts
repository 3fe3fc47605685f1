// Opens the live state charts on a scripted council with faults: twins, a partial heal and a dead wave.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runCouncil } from '../src/features/council/run-council.ts';
import { awaitLaunch } from '../src/features/observe/follow.ts';
import { type ScriptedReply, type ScriptedRequest, startScriptedProvider } from '../src/scripted/provider.ts';
import { sessionStoreDir } from '../src/store/paths.ts';
import { openWorkspace } from '../src/web/open.ts';
import { bundle } from './bundle.ts';
import { SAMPLE_CHAIR, sampleReply } from './sample-council.ts';
import { SAMPLE_BRIEFING } from './sample-review.ts';

const RUN_ID = 'faults';
/** Both twins fail their first leg, and the second fails its retry too. */
const FAILING_LEGS = ['s1-1', 's1-2', 's1r1-2'].map((leg) => `${RUN_ID}-${leg}`);
const busyOnce = new Set([`${RUN_ID}-s1-3`]);

function faultyReply(request: ScriptedRequest): ScriptedReply {
  const { legId = '' } = request;
  if (FAILING_LEGS.includes(legId)) return { status: 400, delayMs: 2000 };
  if (busyOnce.delete(legId)) return { status: 429, headers: { 'retry-after': '2' }, delayMs: 1000 };
  return { ...sampleReply(request), chunks: 40, chunkDelayMs: 100 };
}

const project = realpathSync(mkdtempSync(join(tmpdir(), 'amicus-charts-')));
process.env.AMICUS_CONFIG_DIR = join(project, 'config');
process.on('exit', () => rmSync(project, { recursive: true, force: true, maxRetries: 5 }));
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit());

// A file where the critic's wave needs its directory makes that wave dead.
mkdirSync(sessionStoreDir(project), { recursive: true });
writeFileSync(join(sessionStoreDir(project), `${RUN_ID}-c1`), '');

// The page and the worker threads are read from dist.
await bundle();
const { baseURL } = await startScriptedProvider(faultyReply);
const scripted = (name: string): string => `scripted/${name}`;
const seating = {
  models: ['alder', 'alder', 'birch', 'cedar', 'elm'].map(scripted),
  critic: scripted('elm'),
  chair: scripted(SAMPLE_CHAIR),
};
const council = runCouncil(
  { ...seating, project, runId: RUN_ID, prompt: SAMPLE_BRIEFING },
  { scripted: { providerId: 'scripted', baseURL } },
);
await awaitLaunch({ id: RUN_ID, project }, 10_000);
const { url } = await openWorkspace({ project, id: RUN_ID, tab: 'charts' });
console.log(`A scripted council is running at ${url}`);
console.log(`It ended ${(await council).status}. The slider replays it; Ctrl-C closes the page.`);
