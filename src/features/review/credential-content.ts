import type { MaterialFile } from '../../domain/material/line-format.ts';

export interface CredentialFile {
  path: string;
  text: string;
}

/** Templates are never sent either, but what they hold is public, and READMEs repeat it. */
const TEMPLATE = /[._-](?:example|sample|template|dist|defaults?)\b[^/]{0,16}$/i;
const SECRET_SETTING =
  /^(?:export )?"?[\w.-]{0,64}(?:secret|token|pass|pwd|key|credential|auth|salt|dsn)[\w.-]{0,64}"?\s{0,8}[=:]\s{0,8}["']?([^\s"']{8,4096})/i;
const MIN_TELLING_LINE_CHARS = 8;
const MAX_SECRETS = 500;

function tellingLines(lines: readonly string[]): string[] {
  return lines.map((line) => line.trim()).filter((line) => line.length >= MIN_TELLING_LINE_CHARS && line[0] !== '#');
}

/** What a project's credential files hold, so that it is recognised under any other name. */
export class CredentialContent {
  readonly secrets = new Set<string>();
  private readonly lines = new Set<string>();

  learn(path: string, lines: readonly string[]): void {
    if (TEMPLATE.test(path)) return;
    for (const line of tellingLines(lines)) {
      this.lines.add(line);
      const value = SECRET_SETTING.exec(line)?.[1];
      // A plain word, such as "postgres", also stands in code that has to stay readable.
      if (value && !/^[a-z]{1,15}$/.test(value) && this.secrets.size < MAX_SECRETS) this.secrets.add(value);
    }
  }

  /** Whether half or more of the file is lines of a credential file. */
  isCopiedIn(file: MaterialFile): boolean {
    if (this.lines.size === 0) return false;
    const lines = tellingLines(file.lines.flatMap(({ kind, text }) => (kind === 'gap' ? [] : text)));
    return lines.length > 0 && lines.filter((line) => this.lines.has(line)).length * 2 >= lines.length;
  }
}
