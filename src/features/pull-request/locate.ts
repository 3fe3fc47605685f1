// From what a user types to a pull request, the API that serves it, and a token that belongs to that host.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { badArgs } from '../../domain/errors.ts';
import { isLoopback } from '../../domain/models/providers.ts';
import { option } from '../../domain/options/options.ts';
import { phrase } from '../../domain/phrase.ts';
import { environmentWithoutKeys } from '../../store/child-environment.ts';
import { findCommand } from '../../store/find-command.ts';
import { Git } from '../review/git.ts';
import type { Connection } from './github.ts';

const PUBLIC_HOST = 'github.com';
const NUMBER = /^#?([1-9]\d{0,8})$/;
const PULL_PATH = /^\/([\w.-]+\/[\w.-]+)\/pull\/([1-9]\d{0,8})(?:[/.]|$)/;
const REMOTE_PATH = /^\/*([\w.-]+\/[\w.-]+?)(?:\.git)?\/*$/;
const OTHER_FORGE = /(?:^|\.)(?:gitlab|gitea|forgejo|bitbucket|codeberg|sr\.ht|azure\.com|visualstudio\.com)(?:\.|:|$)/;
/** The order of gh: in a clone of a fork, the pull requests are those of the upstream. */
const REMOTE_ORDER = ['upstream', 'github', 'origin'];
const TOKEN_NAME = /^(?:GH|GITHUB)_(?:ENTERPRISE_)?TOKEN$/i;
const GH_TIMEOUT_MS = 30_000;
const EXAMPLE = 'https://github.com/acme/shop/pull/7';

interface Repository {
  site: URL;
  repository: string;
}

const variable = (name: string): string | undefined => process.env[name]?.trim() || undefined;

/** A token travels over plain HTTP only to this machine. */
function siteOf(address: URL): URL {
  const isWeb = /^https?:$/.test(address.protocol);
  const host = (isWeb ? address.host : address.hostname).toLowerCase().replace(/^(?:www|ssh)\.(?=github\.com$)/, '');
  return new URL(`${address.protocol === 'http:' && isLoopback(address) ? 'http' : 'https'}://${host}`);
}

function readRemote(remote: string): Repository | undefined {
  const address = URL.parse(remote.includes('://') ? remote : `ssh://${remote.replace(':', '/')}`);
  const repository = address?.hostname && remote.includes(':') && REMOTE_PATH.exec(address.pathname)?.[1];
  if (!repository || OTHER_FORGE.test(address.hostname)) return undefined;
  return { site: siteOf(address), repository };
}

async function remotesOf(project: string): Promise<Repository[]> {
  const listed = (await new Git(project).line(['remote', '--verbose'])) ?? '';
  const rank = (name = ''): number => REMOTE_ORDER.indexOf(name) + 1 || Infinity;
  return [...listed.matchAll(/^(\S+)\t(\S+) \(fetch\)/gm)]
    .sort((a, b) => Math.sign(rank(a[1]) - rank(b[1])) || 0)
    .flatMap(([, , remote = '']) => readRemote(remote) ?? []);
}

function readTarget(typed: string, remotes: readonly Repository[]): Repository & { number: number } {
  const number = NUMBER.exec(typed)?.[1];
  if (number && remotes[0]) return { ...remotes[0], number: Number(number) };
  if (number) {
    const hint = phrase`Run this in a clone of the repository, or pass an address, as in ${option('pr', EXAMPLE)}.`;
    throw badArgs('The project has no git remote on GitHub, so a number does not name a pull request.', hint);
  }
  const address = URL.parse(typed.includes('://') ? typed : `https://${typed}`);
  const [, repository, digits] = PULL_PATH.exec(address?.pathname ?? '') ?? [];
  if (address && repository) return { site: siteOf(address), repository, number: Number(digits) };
  throw badArgs(
    phrase`${option('pr')} does not name a pull request.`,
    `Give its number, or an address such as ${EXAMPLE}.`,
  );
}

function hostIn(name: string): string | undefined {
  const value = variable(name);
  return value && URL.parse(value.includes('://') ? value : `https://${value}`)?.host;
}

function apiUrlOf({ host, origin }: URL): string {
  const given = variable('GITHUB_API_URL')?.replace(/\/$/, '');
  const api = URL.parse(given ?? '');
  // Another server's API must not get the token for github.com, unless it runs on this machine.
  const served = hostIn('GITHUB_SERVER_URL') ?? (api && isLoopback(api) ? PUBLIC_HOST : undefined);
  if (given && [served, api?.host].includes(host)) return given;
  return host === PUBLIC_HOST || host.endsWith('.ghe.com') ? `https://api.${host}` : `${origin}/api/v3`;
}

/** A variable does not say which host its token is for, so an address that was pasted in does not get it. */
function tokenInEnvironment(host: string, remotes: readonly Repository[]): string | undefined {
  const named = [hostIn('GH_HOST'), hostIn('GITHUB_SERVER_URL')].filter(Boolean);
  const own = named.length > 0 ? named : [remotes[0]?.site.host ?? PUBLIC_HOST];
  if (!own.includes(host) && host !== hostIn('GITHUB_API_URL')) return undefined;
  const enterprise = host === PUBLIC_HOST ? [] : ['GH_ENTERPRISE_TOKEN', 'GITHUB_ENTERPRISE_TOKEN'];
  return [...enterprise, 'GH_TOKEN', 'GITHUB_TOKEN'].map(variable).find(Boolean);
}

/** gh would answer with a token from the environment for any host, so it is not shown those. */
async function tokenOfLogin(host: string): Promise<string | undefined> {
  const gh = findCommand('gh');
  if (!gh) return undefined;
  const env = Object.fromEntries(Object.entries(environmentWithoutKeys()).filter(([name]) => !TOKEN_NAME.test(name)));
  const options = { env, timeout: GH_TIMEOUT_MS, windowsHide: true };
  const answer = await promisify(execFile)(gh, ['auth', 'token', '--hostname', host], options).catch(() => undefined);
  return answer?.stdout.trim() || undefined;
}

/** `typed` is a number in the project's repository, or an address. */
export async function locatePull(typed: string, project: string): Promise<Connection & { number: number }> {
  const remotes = await remotesOf(project);
  const { site, repository, number } = readTarget(typed.trim(), remotes);
  const token = tokenInEnvironment(site.host, remotes) ?? (await tokenOfLogin(site.host));
  const accessHint = token
    ? `Check the number, and that your token for ${site.host} may read ${repository}.`
    : `Run gh auth login --hostname ${site.host}, or set GITHUB_TOKEN, with GH_HOST=${site.host} to say where it may be sent.`;
  return { apiUrl: apiUrlOf(site), repository, token, accessHint, number };
}
