// What the action says to the runner, which takes some lines of its output as commands.
import { appendFileSync } from 'node:fs';
import { oneLine, plainText } from '../domain/text/plain.ts';

export type Level = 'error' | 'warning' | 'notice';

/** The runner's older form of command, `##[name]`, counts anywhere in a line. */
function withoutCommands(text: string): string {
  return plainText(text)
    .replaceAll('##[', '## [')
    .replace(/[\u2028\u2029]/g, ' ');
}

function escapeData(text: string): string {
  return withoutCommands(text).replaceAll('%', '%25').replaceAll('\n', '%0A');
}

function escapeProperty(text: string): string {
  return escapeData(text).replaceAll(':', '%3A').replaceAll(',', '%2C');
}

/** One line, behind a prefix, so that it cannot start with `::`. */
export function say(text: string): void {
  process.stdout.write(`amicus: ${withoutCommands(oneLine(text))}\n`);
}

export function annotate(level: Level, message: string, where: { title: string; file?: string; line?: number }): void {
  const properties = Object.entries(where).flatMap(([key, value]) =>
    value ? `${key}=${escapeProperty(`${value}`)}` : [],
  );
  process.stdout.write(`::${level} ${properties.join(',')}::${escapeData(message)}\n`);
}

export function warn(title: string, message: string): void {
  annotate('warning', message, { title });
}

function appendTo(variable: string, text: string): void {
  const file = process.env[variable];
  if (file) appendFileSync(file, text);
}

export function setOutputs(outputs: Record<string, string | undefined>): void {
  const lines = Object.entries(outputs).map(([name, value = '']) => `${name}=${value.replace(/[\r\n]/g, ' ')}\n`);
  appendTo('GITHUB_OUTPUT', lines.join(''));
}

export function addSummary(markdown: string): void {
  appendTo('GITHUB_STEP_SUMMARY', `${markdown}\n`);
}

/** This workflow run. Its page has the summary and the artifact. */
export function workflowRun(): { id: string; url: string | undefined } | undefined {
  const { GITHUB_SERVER_URL: server, GITHUB_REPOSITORY: repository, GITHUB_RUN_ID: id } = process.env;
  return id ? { id, url: server && `${server}/${repository}/actions/runs/${id}` } : undefined;
}
