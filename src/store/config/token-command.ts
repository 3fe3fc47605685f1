import { homedir } from 'node:os';
import { AmicusError } from '../../domain/errors.ts';
import { oneLine, shorten } from '../../domain/text/plain.ts';
import { MINUTE_MS } from '../../domain/units.ts';

/** Well inside the hour for which clouds issue a token. One that expires sooner is replaced when it is rejected. */
const REUSE_MS = 5 * MINUTE_MS;
const COMMAND_TIMEOUT_MS = 30_000;
const MAX_OUTPUT_BYTES = 65_536;

const latest = new Map<string, { token: Promise<string>; askedAtMs: number }>();
const issued = new Set<string>();

/** Neither the command nor its standard output is repeated in an error, since either may hold a secret. */
async function runCommand(provider: string, command: string): Promise<string> {
  const { maskSecrets } = await import('../../domain/mask-secrets.ts');
  const { exec } = process.getBuiltinModule('node:child_process');
  // Not in the project, where a file under review could stand in for the command.
  const options = { cwd: homedir(), timeout: COMMAND_TIMEOUT_MS, maxBuffer: MAX_OUTPUT_BYTES, windowsHide: true };
  return new Promise((resolve, reject) => {
    const fail = (cause: string): void => {
      const hint = `Run the command in providers.${provider}.tokenCommand of config.json yourself, and sign in if it asks.`;
      reject(new AmicusError('MISSING_KEY', `The token command of ${provider} ${cause}.`, hint));
    };
    exec(command, options, (error, stdout, stderr) => {
      const token = stdout.trim();
      if (error?.killed) return fail(`did not finish in ${COMMAND_TIMEOUT_MS / 1000} s`);
      if (error) {
        const words = shorten(oneLine(maskSecrets(stderr, [token, ...issued])), 200);
        return fail(`failed (${error.code ?? error.signal})${words && `: ${words}`}`);
      }
      if (!/^[!-~]+$/.test(token)) return fail(token ? 'printed more than a token' : 'printed nothing');
      issued.add(token);
      resolve(token);
    }).stdin?.end();
  });
}

/** The token that a command prints. Calls share one run of it; `rejected` names a token that must be replaced. */
export async function commandToken(provider: string, command: string, rejected?: string): Promise<string> {
  const known = latest.get(command);
  if (known && Date.now() - known.askedAtMs < REUSE_MS) {
    const token = await known.token;
    if (token !== rejected) return token;
    if (latest.get(command) !== known) return commandToken(provider, command);
  }
  const token = runCommand(provider, command);
  latest.set(command, { token, askedAtMs: Date.now() });
  token.catch(() => latest.delete(command));
  return token;
}

/** Every token that a command has given this thread. */
export function issuedTokens(): string[] {
  return [...issued];
}
