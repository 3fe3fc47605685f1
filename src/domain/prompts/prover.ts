import type { RaisedFinding } from '../documents/scoring/finding.ts';
import { faultOf, scriptOf } from '../proof/attempts.ts';
import type { Attempt } from '../proof/script.ts';
import type { TestConventions } from '../proof/settings.ts';
import { paragraphs } from '../text/plain.ts';
import { section } from './data.ts';
import { type Caps, cutTo } from './fit.ts';
import { promptOnMaterial } from './prefix.ts';
import { cutFinding, findingDetails, indexLine } from './reviews.ts';

/** The prover can read the rest for itself. */
export const MAX_PROVER_MATERIAL_CHARS = 40_000;
const MAX_TEST_FILES = 12;

const TASK =
  'A reviewer of the material above claims a defect. Write the smallest test that shows whether the claim is true, and ' +
  'the smallest fix. You can read the project with your tools, and you cannot run anything: your command will be run for you.';

const SHAPE = `\`\`\`json
{
  "files": [{ "path": "a new file, from the root of the project", "content": "its whole text" }],
  "command": "one shell command, run at the root of the project",
  "fix": [{ "path": "a file of the project", "old": "text that occurs exactly once in it", "new": "what replaces that text" }]
}
\`\`\`
If no test can show the claim, such as one about naming or a remote service, end with this instead:
\`\`\`json
{ "untestable": "the reason, in one sentence" }
\`\`\``;

export interface ProverBrief {
  date: string;
  material: string;
  finding: RaisedFinding;
  conventions: TestConventions;
  timeoutMs: number;
}

function rules(timeoutMs: number): string {
  return [
    'Rules:',
    '- The command must fail because of the claimed defect, and pass once it is fixed. If the claim is false, it must pass.',
    '- Only its exit code counts, so do not pipe the test into `tail` or the like. Long output is shortened for you.',
    '- Import or run the real code, and assert on its behaviour. Do not copy it, search its text or change it from the script.',
    '- Print what was expected and what happened. Depend on no clock, chance or order of execution.',
    '- Your files must be new ones, and the fix may not edit them. Put a test where the project keeps its tests, in their style.',
    `- There is no network and no .git. The installed dependencies are there, read-only. Run only your own test: the limit is ${timeoutMs / 1000} seconds.`,
  ].join('\n');
}

function excerptOf({ material, finding }: ProverBrief, caps: Caps): string {
  const room = Math.min(MAX_PROVER_MATERIAL_CHARS, caps.material);
  if (material.length <= room) return material;
  const landmarks = [finding.quote?.trim().split('\n')[0], finding.evidence?.path];
  const at = landmarks.map((text) => (text ? material.indexOf(text) : -1)).find((index) => index >= 0) ?? 0;
  const start = at > room / 2 ? material.indexOf('\n', at - room / 2) + 1 : 0;
  return cutTo(material.slice(start), room);
}

/** The tests whose paths start as that of the faulty file does, or that are named after it, come first. */
function conventionLines({ conventions: { manifests, testFiles }, finding }: ProverBrief): string {
  const path = finding.evidence?.path ?? '';
  const stem = /([^/.]+)[^/]*$/.exec(path)?.[1];
  const nearness = (test: string): number =>
    test.split('/').findIndex((part, index) => part !== path.split('/')[index]) + (stem && test.includes(stem) ? 2 : 0);
  const nearest = testFiles.toSorted((a, b) => nearness(b) - nearness(a)).slice(0, MAX_TEST_FILES);
  return [...manifests, nearest.length > 0 ? `Tests: ${nearest.join(', ')}` : 'No test file was found.'].join('\n');
}

function feedback(attempt: Attempt, caps: Caps): string {
  const script = scriptOf(attempt);
  const outputs = new Map(attempt.runs.map((run) => [run.output, run]));
  const runs = [...outputs.values()].map(({ on, result, output }) =>
    section('reply', cutTo(output, caps.details * 10), `output on ${on}: ${result}`),
  );
  return paragraphs(
    'Your last answer gave no proof. Correct it, or say that the claim cannot be tested.',
    script && section('reply', cutTo(JSON.stringify(script), caps.details * 50), 'your last answer'),
    section('reply', faultOf(attempt), 'what went wrong'),
    ...runs,
  );
}

export function proverPrompt(brief: ProverBrief, broken: Attempt | undefined, caps: Caps): string {
  const finding = cutFinding(brief.finding, caps);
  return promptOnMaterial(
    { date: brief.date, material: excerptOf(brief, caps) },
    TASK,
    section('index', conventionLines(brief), 'how the project is tested'),
    section('findings', [indexLine(finding), ...findingDetails(finding)].join('\n')),
    rules(brief.timeoutMs),
    broken && feedback(broken, caps),
    `End with one fenced block of this shape:\n${SHAPE}`,
  );
}
