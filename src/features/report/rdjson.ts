import type { Severity } from '../../domain/documents/scoring/finding.ts';
import type { Verdict } from '../../domain/documents/scoring/verdict.ts';
import { oneLine, paragraphs } from '../../domain/text/plain.ts';
import { markdownText } from './markdown-text.ts';
import { type IssueView, issueViews } from './view/issues.ts';
import { locationOf } from './view/location.ts';
import { SCRIPTED_WARNING } from './view/outcome.ts';

const SEVERITIES: Record<Severity, string> = { blocker: 'ERROR', major: 'WARNING', minor: 'INFO', nit: 'INFO' };

/** reviewdog posts this as Markdown. A model's text never starts a line, where GitLab would run `/merge` as a command. */
function messageOf({ severity, claim, rationale }: IssueView, scripted: boolean | undefined): string {
  return paragraphs(
    `**${severity}:** ${markdownText(claim)}`,
    rationale && `Why: ${markdownText(rationale)}`,
    scripted ? SCRIPTED_WARNING : '',
  );
}

function diagnosticOf(issue: IssueView, scripted: boolean | undefined): object {
  const { path, line } = locationOf(issue) ?? {};
  return {
    message: messageOf(issue, scripted),
    severity: SEVERITIES[issue.severity],
    location: path && { path: oneLine(path), range: line && { start: { line } } },
  };
}

/** The recommended issues in reviewdog's diagnostic format. */
export function renderRdjson(verdict: Verdict): string {
  const diagnostics = issueViews(verdict)
    .filter(({ recommended }) => recommended)
    .map((issue) => diagnosticOf(issue, verdict.scripted));
  return `${JSON.stringify({ source: { name: 'amicus' }, diagnostics }, null, 2)}\n`;
}
