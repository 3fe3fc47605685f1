// Printing a parsed file again would drop its comments, so these edit the text, one statement at a time.

import { parse, stringify, TomlError } from 'smol-toml';
import { amicusEntry, type ConfigFormat, type ServerFields } from '../../domain/hosts.ts';
import { fieldsOf, sortedJson } from '../../domain/json.ts';

const SERVERS = 'mcp_servers';
const HEADER = `[${SERVERS}.amicus]`;

interface Statement {
  text: string;
  isHeader: boolean;
  /** What it says about the amicus entry, if anything. */
  entry: Record<string, unknown> | undefined;
}

function parseConfig(text: string): Record<string, unknown> {
  try {
    return parse(text, { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    throw new Error(`it is not valid TOML${error instanceof TomlError ? ` at line ${error.line}` : ''}`);
  }
}

function read(text: string): Record<string, unknown> | undefined {
  return amicusEntry(parseConfig(text), SERVERS);
}

function isWhole(text: string): boolean {
  try {
    parseConfig(text);
    return true;
  } catch {
    return false;
  }
}

/** A value that runs over several lines ends on the first at which it parses. */
function statementsOf(text: string): Statement[] {
  const statements: Statement[] = [];
  let header = '';
  let pending = '';
  for (const line of text.split(/(?<=\n)/)) {
    const mayEnd = !pending || /"""|'''|[\]}]/.test(line);
    pending += line;
    if (!mayEnd || !isWhole(pending)) continue;
    const isHeader = pending.trimStart().startsWith('[');
    if (isHeader) header = pending;
    const isRemark = /^\s*(#|$)/.test(pending);
    statements.push({
      text: pending,
      isHeader,
      entry: isRemark ? undefined : read(isHeader ? header : header + pending),
    });
    pending = '';
  }
  return statements;
}

function assignments(fields: ServerFields): string {
  return `${stringify(fields).trim()}\n`;
}

function withFields(text: string, fields: ServerFields): string {
  if (!read(text)) return `${text && `${text.replace(/\n?$/, '\n')}\n`}${HEADER}\n${assignments(fields)}`;
  const edited = statementsOf(text).map(({ text: written, isHeader, entry }) => {
    const keys = Object.keys(entry ?? {});
    if (isHeader && entry && keys.length === 0) return written.replace(/\n?$/, '\n') + assignments(fields);
    return keys.length === 1 && keys.every((key) => key in fields) ? '' : written;
  });
  return edited.join('');
}

function withoutEntry(text: string): string {
  const kept = statementsOf(text).filter(({ text: written, entry }, index, statements) => {
    const next = statements[index + 1];
    return !entry && (written.trim() !== '' || !(next?.isHeader && next.entry));
  });
  return kept.map((statement) => statement.text).join('');
}

function foreignSettings(text: string): string {
  const { [SERVERS]: servers, ...settings } = parseConfig(text);
  return stringify({ ...settings, [SERVERS]: { ...fieldsOf(servers), amicus: undefined } });
}

/** TOML has other ways to write a table. An edit that misjudges one is refused. */
function checked(before: string, after: string, wanted: Record<string, unknown> | undefined): string {
  const sound = isWhole(after) && foreignSettings(after) === foreignSettings(before);
  if (sound && sortedJson(read(after)) === sortedJson(wanted)) return after;
  throw new Error(`its servers are not written as tables such as ${HEADER}`);
}

/** Codex. */
export const tomlConfig: ConfigFormat = {
  read,
  set: (text, fields) => checked(text, withFields(text, fields), { ...read(text), ...fields }),
  remove: (text) => checked(text, withoutEntry(text), undefined),
};
