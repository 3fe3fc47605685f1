import { isCredentialPath } from '../../domain/credential-files.ts';
import { passwordInUrl } from '../../domain/mask-secrets.ts';
import type { DiffFile } from '../../domain/material/diff.ts';
import type { MaterialFile } from '../../domain/material/line-format.ts';
import { isSecretSetting } from '../../domain/secrets/named-values.ts';

export interface CredentialFile {
  path: string;
  text: string;
}

export const MAX_CREDENTIAL_BYTES = 65_536;

/** Templates are never sent either, but what they hold is public, and READMEs repeat it. */
const TEMPLATE = /[._-](?:example|sample|template|dist|defaults?)\b[^/]{0,16}$/i;
const SETTING = /^(?:export )?["']?([\w.:/@-]{1,128}?)["']?\s{0,8}(?:=|:(?=[\s"']))\s{0,8}["']?([^\s"']{8,4096})/;
const MIN_TELLING_LINE_CHARS = 8;
const MAX_SECRETS = 500;

function tellingLines(lines: readonly string[]): string[] {
  const trimmed = lines.map((line) => line.trim());
  // Comments, and the first and last lines of a key, are the same in many files.
  return trimmed.filter((line) => line.length >= MIN_TELLING_LINE_CHARS && !/^(?:#|-----)/.test(line));
}

function secretIn(line: string): string | undefined {
  const [, name = '', value = ''] = SETTING.exec(line) ?? [];
  const password = passwordInUrl(value);
  if (password) return isSecretSetting('password', password) ? password : undefined;
  return isSecretSetting(name.replace(/^.*[:/]/, ''), value) ? value : undefined;
}

export function holdsCredentials({ path, from, oldPath }: DiffFile): boolean {
  return [path, from, oldPath].some((name) => name !== undefined && isCredentialPath(name));
}

/** What a project's credential files hold, so that it is recognised under any other name. */
export class CredentialContent {
  readonly secrets: Set<string>;
  private readonly lines = new Set<string>();

  /** `ownKeys` are the user's provider keys. */
  constructor(files: readonly CredentialFile[], ownKeys: readonly string[]) {
    this.secrets = new Set(ownKeys);
    for (const { text } of files.filter(({ path }) => !TEMPLATE.test(path))) {
      for (const line of tellingLines(text.split('\n'))) {
        this.lines.add(line);
        const secret = secretIn(line);
        if (secret && this.secrets.size < MAX_SECRETS) this.secrets.add(secret);
      }
    }
  }

  /** Whether half or more of the file is lines of a credential file. */
  isCopiedIn(file: MaterialFile): boolean {
    if (this.lines.size === 0) return false;
    const lines = tellingLines(file.lines.flatMap(({ kind, text }) => (kind === 'gap' ? [] : text)));
    return lines.length > 0 && lines.filter((line) => this.lines.has(line)).length * 2 >= lines.length;
  }
}
