import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect } from 'vitest';
import { withoutPartNumber } from '../../src/domain/council/parts/names.ts';
import type { Sandbox } from '../support/sandbox.ts';
import { expectValid } from '../support/schemas.ts';

const SCHEMAS: Record<string, string> = {
  'run.json': 'council-run',
  'tally-input.json': 'council-tally-input',
  'tally.json': 'council-tally',
  'tally-provisional.json': 'council-tally',
  'verdict.json': 'council-verdict',
  'debate.json': 'council-debate',
  'council-r.json': 'council-pointer',
  'launch-options.json': 'launch-options',
  'wave.json': 'wave',
  'progress.json': 'progress',
  'metadata.json': 'session-metadata',
  'events.jsonl': 'event',
  'journal.jsonl': 'council-journal-entry',
  'conversation.jsonl': 'conversation-line',
  'spend-ledger.jsonl': 'spend-row',
  'council-ledger.jsonl': 'council-ledger-row',
};

export const filesUnder = (directory: string) =>
  existsSync(directory)
    ? readdirSync(directory, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map((entry) => join(entry.parentPath, entry.name))
    : [];

export function expectChained(events) {
  const states = new Map<string, string>();
  events.forEach(({ seq, event, actor, from, to }, index) => {
    if (event === 'run-resumed') states.clear();
    expect([seq, from]).toEqual([index + 1, states.get(actor) ?? null]);
    states.set(actor, to);
  });
}

/** Every document that was written is valid under its published schema, and every actor's lines form a chain. */
export function expectSoundFiles(box: Sandbox) {
  const ledgers = filesUnder(box.configDir).filter((path) => path.endsWith('.jsonl'));
  for (const path of [...filesUnder(box.project), ...ledgers].filter((file) => /\.jsonl?$/.test(file))) {
    const documents = path.endsWith('l') ? box.readLines(path) : [JSON.parse(readFileSync(path, 'utf8'))];
    const name = withoutPartNumber(basename(path));
    for (const document of documents) {
      expectValid(name === 'metadata.json' && document.type === 'wave' ? 'wave-metadata' : SCHEMAS[name], document);
    }
    if (name === 'events.jsonl') expectChained(documents);
  }
}

export const channelsOf = (run) => (run.degrades ?? []).map((note) => note.channel);

export const rolesOf = (verdict) => verdict.runStats.map(({ seat, model, role }) => `${seat ?? model} ${role}`);

/** Gives `reply` to the legs whose id, less the run's, matches. */
export const onLegs = (pattern: RegExp, reply: object) => (request) =>
  pattern.test(request.legId.replace(/^r-/, '')) ? reply : undefined;

export const PRICING = { prompt: 2e-6, completion: 1e-5 };
