// Tokens that can be told by their shape, because their issuer gives them a prefix.
import { rules } from '@secretlint/secretlint-rule-preset-recommend';

/** The part of secretlint's rule interface that its token rules use. Its own runner is asynchronous. */
interface TokenRule {
  meta: { id: string };
  create(
    context: { createTranslator(): () => string; report(found: { range: [number, number] }): void },
    options: object,
  ): { file(source: { content: string; filePath: string }): void };
}

/**
 * These report a whole URL, key block or file where only the secret in it should go, and are covered by rules of our
 * own. `filter-comments` would let a comment in the code turn masking off.
 */
const UNUSED_RULES = /-(?:aws|gcp|privatekey|basicauth|database-connection-string|filter-comments)$/;
const TOKEN_RULES = (rules as unknown as TokenRule[]).filter(({ meta }) => !UNUSED_RULES.test(meta.id));

/** Issuers that secretlint lacks, and looser forms of model providers' keys, whose lengths change often. */
const OTHER_TOKENS = new RegExp(
  `(?<![\\w-])(?:${[
    /sk-(?=[\w-]{0,64}\d)(?=[\w-]{0,64}[A-Za-z0-9]{16})[\w-]{20,}/,
    /[sr]k_(?:live|test)_\w{16,}/,
    /(?:gh[pousr]|github_pat|hf|npm|gsk|whsec|shpat|dop_v1)_(?=\w{0,64}[A-Za-z0-9]{20})\w{30,}/,
    /(?:glpat|xai|xox[abeprs]|xapp|pypi|GOCSPX)-(?=[\w-]{0,64}\d)(?=[\w-]{0,64}[A-Za-z0-9]{10})[\w-]{20,}/,
    /(?:AKIA|ASIA)[A-Z0-9]{16}\b/,
    /AIza[\w-]{35,}/,
    /SG\.[\w-]{16,64}\.[\w-]{16,}/,
    /eyJ[\w-]{8,2048}\.eyJ[\w-]{8,8192}\.[\w-]{8,}/,
    /hooks\.slack\.com\/services\/[\w/]{20,}/,
  ]
    .map((pattern) => pattern.source)
    .join('|')})`,
  'g',
);

export function maskIssuedTokens(text: string, mask: string): string {
  const content = text.replace(OTHER_TOKENS, mask);
  const ranges: [number, number][] = [];
  const context = {
    createTranslator: () => () => '',
    report: ({ range }: { range: [number, number] }): void => void ranges.push(range),
  };
  for (const rule of TOKEN_RULES) rule.create(context, {}).file({ content, filePath: 'material' });
  let masked = '';
  let at = 0;
  for (const [start, end] of ranges.sort(([a], [b]) => a - b)) {
    if (start >= at) masked += content.slice(at, start) + content.slice(start, end).replace(/.+/g, mask);
    at = Math.max(at, end);
  }
  return masked + content.slice(at);
}
