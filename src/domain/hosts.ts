import { isRecord } from './json.ts';

export const HOST_IDS = ['claude', 'desktop', 'codex', 'cursor', 'gemini'] as const;
export type HostId = (typeof HOST_IDS)[number];

export const HOST_NAMES: Record<HostId, string> = {
  claude: 'Claude Code',
  desktop: 'Claude Desktop',
  codex: 'Codex',
  cursor: 'Cursor',
  gemini: 'Gemini CLI',
};

/** Settings that amicus owns in its entry of a host's config. */
export type ServerFields = Record<string, string | number | string[] | Record<string, string>>;

/** How a host's config lists MCP servers. An edit changes the amicus entry and no other byte. Each throws a cause. */
export interface ConfigFormat {
  /** The amicus entry, if there is one. */
  read(text: string): Record<string, unknown> | undefined;
  /** Sets these fields of the entry, and keeps its others. */
  set(text: string, fields: ServerFields): string;
  remove(text: string): string;
}

export function amicusEntry(config: unknown, serversKey: string): Record<string, unknown> | undefined {
  if (!isRecord(config)) throw new Error('it does not hold an object');
  const servers = config[serversKey] ?? {};
  if (!isRecord(servers)) throw new Error(`its ${serversKey} does not hold servers by name`);
  if (servers.amicus === undefined || isRecord(servers.amicus)) return servers.amicus;
  throw new Error(`its ${serversKey}.amicus does not describe a server`);
}
