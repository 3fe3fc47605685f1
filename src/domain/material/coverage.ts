import type { FileCoverage } from '../documents/scoring/coverage.ts';
import { adviceFor, type FlaglessFace } from '../options/advice.ts';
import { option } from '../options/options.ts';
import { type Phrase, phrase } from '../phrase.ts';
import { quotePath } from './line-format.ts';

interface Reason {
  label: string;
  /** What the user can do about a file that is unreviewed for this reason. */
  nextStep: Phrase;
  /** Replaces `nextStep` in a workflow, which can neither name paths nor resume a run. */
  inWorkflow?: Phrase;
}

const LEAVE_OUT = phrase`leave it out with ${option('exclude')}`;
const RESUME = 'go on with amicus council resume';
const RESUME_WITH_CEILING = {
  nextStep: `${RESUME}, and give it a --max-cost that pays for the rest`,
  inWorkflow: phrase`raise ${option('maxCost')}, and run the job again`,
};
const RESUME_OR_RESEAT = {
  nextStep: `${RESUME}, or run it again with other models if their replies could not be read`,
  inWorkflow: 'run the job again, with other models if their replies could not be read',
};

const REASONS = {
  credentials: { label: 'credentials', nextStep: phrase`credential files are never sent, so ${LEAVE_OUT}` },
  binary: { label: 'binary', nextStep: phrase`a binary file cannot be reviewed, so ${LEAVE_OUT}` },
  generated: { label: 'generated', nextStep: 'name the file as a path to review it' },
  'lock-file': { label: 'lock file', nextStep: 'name the file as a path to review it' },
  link: { label: 'symbolic link', nextStep: 'name the file that the link points to' },
  'nested-repository': {
    label: 'nested repository',
    nextStep: phrase`review the change in a checkout after git submodule update --init, or ${LEAVE_OUT}`,
  },
  unreadable: {
    label: 'could not be read',
    nextStep: 'check that the files are readable, and that the diff is whole and has two sides',
  },
  'no-patch': {
    label: 'the diff does not show its change',
    nextStep: phrase`review the change in a checkout, where amicus reads the files itself, or ${LEAVE_OUT}`,
  },
  undecodable: { label: 'could not be decoded', nextStep: phrase`save the file as UTF-8, or ${LEAVE_OUT}` },
  'pdf-fonts': {
    label: 'its fonts could not be decoded',
    nextStep: phrase`export the PDF again with its fonts embedded, or ${LEAVE_OUT}`,
  },
  'user-glob': { label: 'excluded on request', nextStep: 'do not exclude it' },
  'team-glob': { label: 'excluded by .amicus/config.json', nextStep: 'name the file as a path to review it' },
  ignored: { label: 'ignored by git', nextStep: 'name the files in it one by one' },
  denials: { label: 'the record of denials', nextStep: 'name the file as a path to review it' },
  unchanged: {
    label: 'unchanged since it was reviewed',
    nextStep: phrase`pass ${option('fresh', true)} to review it again`,
  },
  'not-utf-8': { label: 'not UTF-8', nextStep: 'save the file as UTF-8' },
  'too-large': {
    label: 'over the size cap',
    nextStep: phrase`review them by path, or raise ${option('maxBytes')}`,
    inWorkflow: phrase`raise ${option('maxBytes')}`,
  },
  'part-limit': {
    label: 'over the limit on parts',
    ...RESUME_WITH_CEILING,
    inWorkflow: phrase`set ${option('maxBytes')} to cover the change, and run the job again`,
  },
  ceiling: { label: 'stopped by the cost ceiling', ...RESUME_WITH_CEILING },
  deadline: {
    label: 'stopped by the deadline',
    nextStep: RESUME,
    inWorkflow: phrase`raise ${option('deadlineMinutes')}, and run the job again`,
  },
  aborted: { label: 'the run was aborted', nextStep: RESUME, inWorkflow: 'run the job again' },
  'too-few-seats': { label: 'read by too few seats', ...RESUME_OR_RESEAT },
  'too-few-judges': { label: 'judged by too few seats', ...RESUME_OR_RESEAT },
} satisfies Record<string, Reason>;

export type CoverageReason = keyof typeof REASONS;

const MAX_NAMED = 5;

/** A stored verdict may hold a code from a later version. */
function reasonOf(code: string | null): Reason | undefined {
  return code !== null && Object.hasOwn(REASONS, code) ? REASONS[code as CoverageReason] : undefined;
}

/** A reason's code in words, as in "over the size cap". */
export function reasonLabel(code: string | null): string {
  return reasonOf(code)?.label ?? code ?? '';
}

export function filesWith(status: FileCoverage['status'], coverage: readonly FileCoverage[] = []): FileCoverage[] {
  return coverage.filter((file) => file.status === status);
}

/** As in `"a.png" (binary), "yarn.lock" (lock file) and 3 more`. */
export function listFiles(files: readonly Pick<FileCoverage, 'path' | 'reason'>[], maxNamed = MAX_NAMED): string {
  const named = files.slice(0, maxNamed).map(({ path, reason }) => `${quotePath(path)} (${reasonLabel(reason)})`);
  const rest = files.length - named.length;
  return `${named.join(', ')}${rest > 0 ? ` and ${rest} more` : ''}`;
}

/** What gets these files reviewed, with one step for each distinct reason. */
export function nextSteps(unreviewed: readonly Pick<FileCoverage, 'reason'>[], face?: FlaglessFace): string {
  const steps = [...new Set(unreviewed.map(({ reason }) => reason))].map((code) => {
    const { nextStep = 'review them by path', inWorkflow = nextStep } = reasonOf(code) ?? {};
    return adviceFor(face, face === 'action' ? inWorkflow : nextStep);
  });
  return [...new Set(steps)].join('; ');
}
