// The runs of one script: which code each is on, and what its result has to be.
import type { ProofRun } from '../documents/scoring/proof.ts';
import type { Insertion, SandboxRequest, SandboxResult } from './sandbox.ts';
import type { Script } from './script.ts';

/** What a script is tried against. */
export interface Subject extends Pick<SandboxRequest, 'root' | 'limits'> {
  /** A copy of the reviewed code. */
  directory: string;
  /** The revision before the change. A review of whole files has none. */
  base: string | null;
  /** The files under review. */
  paths: readonly string[];
  /** The verified quote. */
  quote?: { path: string; text: string };
}

export interface Trial {
  on: ProofRun['on'];
  request: SandboxRequest;
}

export interface Control extends Trial {
  expected: 'passed' | 'failed';
}

/** The code on which a script that fails on the reviewed code has to pass. */
export type PassingCode = 'fix' | 'base';

const SYNTAX_ERROR = ']) this line is a deliberate syntax error (';
const SLASH_COMMENTS = /\.(?:[cm]?[jt]sx?|go|rs|java|kts?|scala|swift|dart|cs|c|cc|cpp|h|hpp|php)$/i;
const HASH_COMMENTS = /\.(?:py|rb|sh|bash|pl|r|exs?|ya?ml|toml)$/i;

/** Text that changes nothing, added to the end of a file. A block keeps the lines as a search would look for them. */
function inComment(path: string, text: string): Insertion[] {
  const atEnd = (comment: string): Insertion[] => [{ path, text: comment, at: 'end' }];
  if (text.trim() === '') return [];
  if (SLASH_COMMENTS.test(path)) return atEnd(/\/\*|\*\//.test(text) ? text.replace(/^/gm, '// ') : `/*\n${text}\n*/`);
  if (path.endsWith('.py') && !text.includes("'''")) return atEnd(`r'''\n${text}\n'''`);
  return HASH_COMMENTS.test(path) ? atEnd(text.replace(/^/gm, '# ')) : [];
}

export function trialOn(on: 'reviewed' | PassingCode, { files, command, fix }: Script, subject: Subject): Trial {
  const { root, limits, directory, base, paths } = subject;
  const code = on === 'base' && base ? { revision: base } : { directory };
  // On other code, a build may rightly write a reviewed file anew.
  const underTest = on === 'reviewed' ? [...new Set([...paths, ...fix.map(({ path }) => path)])] : [];
  const edits = on === 'fix' ? fix : [];
  return { on, request: { root, code, files, edits, insertions: [], command, underTest, limits } };
}

/**
 * A script that runs the code fails when that code cannot be loaded, and takes no notice of comments. One that searches
 * the text does the opposite. Each control is also one more chance for a flaky script to show itself.
 */
export function controlsFor(passing: PassingCode, script: Script, subject: Subject): Control[] {
  const { quote, paths } = subject;
  const control = (on: Trial['on'], trial: Trial, insertions: Insertion[], expected: Control['expected']): Control => ({
    on: insertions.length > 0 ? on : trial.on,
    request: { ...trial.request, insertions, underTest: [] },
    expected,
  });
  const changed = passing === 'fix' ? [...new Set(script.fix.map(({ path }) => path))] : paths;
  // Both ends, because a shell stops at `exit`, and PHP takes what comes before its tag as text.
  const errors = changed.flatMap((path) => (['start', 'end'] as const).map((at) => ({ path, text: SYNTAX_ERROR, at })));
  const oldText =
    passing === 'fix'
      ? script.fix.flatMap((edit) => inComment(edit.path, edit.old))
      : quote
        ? inComment(quote.path, quote.text)
        : [];
  const newText = script.fix.flatMap((edit) => inComment(edit.path, edit.new));
  const passes = trialOn(passing, script, subject);
  return [
    control('syntax-error', passes, errors, 'failed'),
    control('old-text-in-comment', passes, oldText, 'passed'),
    control('new-text-in-comment', trialOn('reviewed', script, subject), newText, 'failed'),
  ];
}

export function runOf({ on }: Trial, ended: SandboxResult): ProofRun {
  const { output } = ended;
  if (ended.kind !== 'exited') return { on, result: ended.kind, exitCode: null, output };
  return { on, result: ended.exitCode === 0 ? 'passed' : 'failed', exitCode: ended.exitCode, output };
}

const FLAKY_OR_SEARCHING = 'so it searches the text of the code or is flaky';

/** Why these runs, which did not end in a proof, show nothing. */
export function whyBroken(runs: readonly ProofRun[]): string {
  const last = runs.at(-1);
  const stuck = runs.find(({ result }) => result !== 'passed' && result !== 'failed');
  const hasPassed = runs.slice(2).some(({ result }) => result === 'passed');
  const obstacle = hasPassed ? (last?.exitCode === null ? last : undefined) : stuck;
  if (obstacle?.result === 'timed-out') return 'The command ran out of time.';
  if (obstacle?.result === 'missing-tool') return 'The command needs a tool that the sandbox does not have.';
  if (obstacle?.result === 'overwrote-code')
    return `The command may not alter the code under test, but ${obstacle.output}.`;
  if (obstacle) return `The ${obstacle.on === 'fix' ? 'fix' : 'script'} could not be applied: ${obstacle.output}.`;
  if (last?.on === 'syntax-error') {
    return 'The command passes even with a syntax error in the code, so it does not run that code or is flaky.';
  }
  if (last?.on === 'old-text-in-comment')
    return `A comment with the faulty text makes the command fail, ${FLAKY_OR_SEARCHING}.`;
  if (last?.on === 'new-text-in-comment')
    return `A comment with the fix's text makes the command pass, ${FLAKY_OR_SEARCHING}.`;
  if (hasPassed || last?.result === 'passed')
    return 'The command is flaky: it both failed and passed on the same code.';
  const elsewhere = runs.slice(2).map(({ on }) => (on === 'fix' ? 'with the fix' : 'at the base'));
  const noFix = runs.some(({ on }) => on === 'fix') ? '' : ', and there is no fix';
  const also = elsewhere.length > 0 ? `, but also ${elsewhere.join(' and ')}` : '';
  return `The command fails on the reviewed code${also}${noFix}, so the failure may have another cause.`;
}
