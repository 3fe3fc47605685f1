// The edits of jsonc-parser reformat a neighbour and drop its comment, so these work from its syntax tree.
import { createScanner, getNodeValue, type Node, type ParseError, parseTree } from 'jsonc-parser';
import { amicusEntry, type ConfigFormat } from '../../domain/hosts.ts';

const SERVERS = 'mcpServers';

function treeOf(text: string): Node {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  if (tree && errors.length === 0) return tree;
  throw new Error(`it is not valid JSON at line ${text.slice(0, errors[0]?.offset).split('\n').length}`);
}

/** Of a key written twice, the last is the one that counts. */
function propertyOf(object: Node | undefined, key: string): Node | undefined {
  return object?.children?.findLast((property) => property.children?.[0]?.value === key);
}

function memberOf(object: Node | undefined, key: string): Node | undefined {
  return propertyOf(object, key)?.children?.[1];
}

function endOf(node: Node): number {
  return node.offset + node.length;
}

function splice(text: string, start: number, end: number, replacement = ''): string {
  return text.slice(0, start) + replacement + text.slice(end);
}

/** A new key goes first in its object, where taking it out again leaves the text as it was. */
function setPath(text: string, path: string[], value: unknown): string {
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  let object = treeOf(text);
  for (const [depth, key] of path.entries()) {
    const member = memberOf(object, key);
    if (member?.type === 'object' && depth < path.length - 1) {
      object = member;
      continue;
    }
    const nested = path.slice(depth + 1).reduceRight((inner, name) => ({ [name]: inner }), value);
    const newLine = `\n${unit.repeat(depth + 1)}`;
    const json = JSON.stringify(nested, null, unit).replaceAll('\n', newLine);
    if (member) return splice(text, member.offset, endOf(member), json);
    const after = object.children?.length ? ',' : object.length === 2 ? `\n${unit.repeat(depth)}` : '';
    return splice(text, object.offset + 1, object.offset + 1, `${newLine}${JSON.stringify(key)}: ${json}${after}`);
  }
  return text;
}

function commaAfter(text: string, node: Node | undefined): number | undefined {
  if (!node) return undefined;
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

function removeProperty(text: string, object: Node, property: Node): string {
  const siblings = object.children ?? [];
  const before = text.slice(object.offset + 1, property.offset);
  if (!before.trim() && !text.slice(endOf(property), endOf(object) - 1).trim()) {
    return splice(text, object.offset, endOf(object), '{}');
  }
  // The line break before it goes too, unless that is what ends a comment and no other follows.
  const endsLine = /^,?[ \t]*\n/.test(text.slice(endOf(property))) || !before.trim();
  const start = endsLine ? object.offset + 1 + before.trimEnd().length : property.offset;
  const following = commaAfter(text, property);
  if (following !== undefined) return splice(splice(text, following, following + 1), start, endOf(property));
  const preceding = commaAfter(text, siblings[siblings.indexOf(property) - 1]);
  const without = splice(text, start, endOf(property));
  return preceding === undefined ? without : splice(without, preceding, preceding + 1);
}

function read(text: string): Record<string, unknown> | undefined {
  return text.trim() ? amicusEntry(getNodeValue(treeOf(text)), SERVERS) : undefined;
}

/** Claude Code, Claude Desktop, Cursor and Gemini CLI. */
export const jsonConfig: ConfigFormat = {
  read,
  set(text, fields) {
    if (!read(text)) return setPath(text.trim() ? text : '{}\n', [SERVERS, 'amicus'], fields);
    return Object.entries(fields).reduce(
      (edited, [key, value]) => setPath(edited, [SERVERS, 'amicus', key], value),
      text,
    );
  },
  remove(text) {
    const root = treeOf(text);
    const servers = memberOf(root, SERVERS);
    const entry = propertyOf(servers, 'amicus');
    if (!servers?.parent || !entry) return text;
    const without = removeProperty(text, servers, entry);
    return without.startsWith('{}', servers.offset) ? removeProperty(text, root, servers.parent) : without;
  },
};
