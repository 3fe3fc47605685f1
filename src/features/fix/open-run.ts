// Finds the run whose fixes are wanted, and the working tree that they belong in.
import { join, resolve } from 'node:path';
import type { Verdict } from '../../domain/documents/scoring/verdict.ts';
import { AmicusError, badArgs } from '../../domain/errors.ts';
import { linesShown } from '../../domain/evidence/source-lines.ts';
import { isId } from '../../domain/ids.ts';
import { option } from '../../domain/options/options.ts';
import { phrase } from '../../domain/phrase.ts';
import { isFile, pathWithin, realPath } from '../../store/files/inspect.ts';
import { resolveProject } from '../../store/paths.ts';
import { findRun } from '../../store/runs/locate.ts';
import { readCouncilRun } from '../../store/runs/read.ts';
import { holdsRun, readJournal } from '../../store/runs/run-file.ts';
import { writeSample } from '../demo/sample.ts';
import { findRepository } from '../review/repository.ts';
import { loadVerdict } from '../scoring/verdict.ts';

export interface FixableRun {
  runDir: string;
  verdict: Verdict;
  root: string;
  project: string;
  /** The lines of a file that the review showed. */
  reviewedText(path: string): string | undefined;
}

async function rootOf(project: string): Promise<string> {
  return (await findRepository(project).catch(() => undefined))?.git?.directory ?? realPath(project);
}

function reviewedTexts(runDir: string): FixableRun['reviewedText'] {
  const plan = readJournal(runDir).findLast((entry) => entry.kind === 'plan')?.plan;
  const files = linesShown((plan?.parts ?? [plan]).map((part) => part?.material).join('\n'), []);
  return (path) => [...(files.get(path)?.values() ?? [])].join('\n');
}

/** Files change only where the user stands, so a run that an id finds in another project is refused. */
export async function openRun(run: string, givenProject: string | undefined): Promise<FixableRun> {
  const here = realPath(resolveProject(givenProject));
  const found = isId(run) ? findRun(here, run) : undefined;
  const runDir = found?.type === 'council-run' ? found.dir : [resolve(here, run), resolve(run)].find(holdsRun);
  if (!runDir) {
    const hint = "Give a council's id from amicus list, or its run directory.";
    throw new AmicusError('BAD_SESSION', `There is no council "${run}" in ${here}.`, hint);
  }
  const { runId, status, project: recorded = here } = readCouncilRun(runDir);
  if (!isFile(join(runDir, 'verdict.json'))) {
    const hint = status === 'running' ? 'Wait for it to end.' : `Finish it first: amicus council resume ${runId}`;
    throw new AmicusError('BAD_SESSION', `The council ${runId} has no verdict yet.`, hint);
  }
  const opened = { runDir, verdict: loadVerdict(join(runDir, 'verdict.json')), reviewedText: reviewedTexts(runDir) };
  if (opened.verdict.scripted) {
    // The demo's sample is no part of the user's project, so its fix goes to a copy beside the report.
    writeSample(runDir);
    return { ...opened, root: realPath(runDir), project: realPath(runDir) };
  }
  const [ran, root] = [realPath(found?.project ?? recorded), await rootOf(here)];
  const isSameTree = ran === here || (await rootOf(ran)) === root;
  if (found && !isSameTree) {
    throw badArgs(
      `The council ${runId} ran in ${ran}.`,
      phrase`Apply its fixes there, or name it with ${option('project')}.`,
    );
  }
  const project = isSameTree && pathWithin(ran, here) !== undefined ? ran : here;
  return { ...opened, root, project };
}
