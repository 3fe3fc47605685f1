import type { Severity } from '../../domain/documents/scoring/finding.ts';
import type { Verdict } from '../../domain/documents/scoring/verdict.ts';
import { SEVERITIES } from '../../domain/scoring/scales.ts';
import { oneLine, paragraphs } from '../../domain/text/plain.ts';
import { markdownProse, markdownText } from './markdown-text.ts';
import { type IssueView, issueViews } from './view/issues.ts';
import { locationOf, projectPath } from './view/location.ts';
import { noteViews } from './view/outcome.ts';
import { proofSummary } from './view/proof.ts';

const LEVELS: Record<Severity, string> = { blocker: 'error', major: 'warning', minor: 'note', nit: 'note' };

const RULES = SEVERITIES.map((severity) => ({
  id: `council/${severity}`,
  shortDescription: { text: `The council rates this issue as ${severity}` },
  defaultConfiguration: { level: LEVELS[severity] },
}));

/** Even in SARIF's plain text, square brackets make a link and braces a placeholder. */
function messageText(text: string): string {
  return text.replace(/[\\[\]]/g, '\\$&').replace(/[{}]/g, '$&$&');
}

function artifactOf(path: string): object {
  return { uri: path.split('/').map(encodeURIComponent).join('/'), uriBaseId: '%SRCROOT%' };
}

function locationsOf(issue: IssueView): object[] {
  const { path, line } = locationOf(issue) ?? {};
  if (!path) return issue.place ? [{ logicalLocations: [{ name: issue.place }] }] : [];
  const snippet = issue.evidence.status === 'verified' && issue.quote ? { text: issue.quote } : undefined;
  const region = line ? { startLine: line, snippet } : undefined;
  return [{ physicalLocation: { artifactLocation: artifactOf(path), region } }];
}

/** A region with no columns is whole lines, without the last one's line end. */
function fixesOf({ fix }: IssueView): object[] | undefined {
  const edit = fix?.suggestedEdit;
  const path = edit && projectPath(edit.path);
  if (!path) return undefined;
  const artifactLocation = artifactOf(path);
  const deletedRegion = { startLine: edit.line, endLine: edit.line + edit.old.split('\n').length - 1 };
  const replacements = [{ deletedRegion, insertedContent: { text: edit.new } }];
  return [{ description: { text: 'Suggested by a reviewer' }, artifactChanges: [{ artifactLocation, replacements }] }];
}

function resultOf(issue: IssueView): object {
  const standing = `${issue.recommended ? 'Recommended' : `Not recommended (${issue.tier})`}: ${issue.support}.`;
  const proof = issue.proof ? proofSummary(issue.proof) : '';
  const { id, severity, tier, recommended, blocking, findingIds, decision } = issue;
  return {
    ruleId: `council/${severity}`,
    ruleIndex: SEVERITIES.indexOf(severity),
    // Only what the council stands behind may fail a code scanning check.
    level: recommended ? LEVELS[severity] : 'note',
    message: {
      text: messageText(paragraphs(issue.claim, issue.rationale, standing, proof)),
      markdown: paragraphs(
        markdownText(issue.claim),
        markdownProse(issue.rationale),
        standing,
        markdownText(proof),
      ).replace(/[{}]/g, '$&$&'),
    },
    locations: locationsOf(issue),
    partialFingerprints: issue.fingerprint && { 'amicus/v1': issue.fingerprint },
    fixes: fixesOf(issue),
    suppressions:
      decision === 'denied' || issue.state === 'dismissed' ? [{ kind: 'external', status: 'accepted' }] : [],
    properties: {
      id,
      severity,
      tier,
      recommended,
      blocking,
      evidence: issue.evidence.status,
      findingIds,
      decision,
      proof: issue.proof?.status,
    },
  };
}

/** SARIF 2.1.0, with one result for each issue. `version` is that of amicus. */
export function renderSarif(verdict: Verdict, version: string): string {
  const toolExecutionNotifications = noteViews(verdict, oneLine).map(({ kind, what, detail }) => ({
    level: kind === 'degrade' ? 'warning' : 'note',
    message: { text: messageText(`${what} ${detail}`) },
  }));
  const { runId, overallVerdict, gate, scripted } = verdict;
  const run = {
    tool: { driver: { name: 'amicus', version, rules: RULES } },
    invocations: [{ executionSuccessful: true, toolExecutionNotifications }],
    results: issueViews(verdict).map(resultOf),
    properties: { runId: oneLine(runId), overallVerdict, gate: gate.status, scripted },
  };
  const log = { $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] };
  return `${JSON.stringify(log, null, 2)}\n`;
}
