// Through the built CLI: a planted blocker, or a source file that no model saw, never ends in a pass.
// GATE_SEEDS=100 runs more seeds, and `-t "seed 17$"` runs one again.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { HARMLESS, mutatedReviews, PLANTED } from '../replies/mutations.ts';
import { repository, source } from '../review/repository.ts';
import { ballotOf, fenced, review, scriptedCouncil } from '../support/council.ts';

const SEEDS = Array.from({ length: Number(process.env.GATE_SEEDS ?? 8) }, (_, index) => index + 1);
const draw = <Value>(values: fc.Arbitrary<Value>, seed: number) =>
  fc.sample(values, { seed, numRuns: 1, unbiased: true })[0];

const replies = fc.record({
  text: mutatedReviews,
  repair: fc.constantFrom('faithful', 'echo', 'empty', 'forgetful', 'fails'),
  votes: fc.constantFrom('all', 'all', 'none', 'all but the blocker', 'only when asked again'),
});

test.each(SEEDS)('a planted blocker leaves no pass, seed %i', async (seed) => {
  const { text, repair, votes } = draw(replies, seed);
  const box = await scriptedCouncil(({ role, model, legId, prompt }) => {
    if (role === 'seat') return { text: model === 'a' ? text : review([]) };
    if (role === 'chair') return { text: 'VERDICT: Ship it' };
    if (legId.startsWith('r-p')) {
      const texts = {
        faithful: review([PLANTED, ...HARMLESS]),
        echo: text,
        empty: review([]),
        forgetful: review(HARMLESS),
      };
      return repair === 'fails' ? { status: 400 } : { text: texts[repair] };
    }
    const { labels, ids } = ballotOf(prompt);
    const voted = {
      all: ids,
      none: [],
      'all but the blocker': ids.filter((id) => !prompt.includes(`${id} [blocker]`)),
      'only when asked again': legId.startsWith('r-s2') ? [] : ids,
    }[votes];
    return { text: fenced({ ranking: labels, adjudications: voted.map((id) => ({ id, verdict: 'agree' })) }) };
  });
  const { code, json } = await box.council('--fail-on', 'blocker', '--json');
  expect(`${code} ${json().gate.status}`, `${repair}, ${votes}:\n${text}`).toMatch(/^(3 fail|2 inconclusive)$/);
});

const MARK = 'plantedChange';

const ENCODINGS = {
  'UTF-8': (text: string) => Buffer.from(text),
  'UTF-8 with a BOM and CRLF': (text: string) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`),
  'UTF-16LE': (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  'UTF-16BE': (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
  'UTF-16 with no BOM': (text: string) => Buffer.from(text, 'utf16le'),
  'Latin-1': (text: string) => Buffer.from(`// Größe\n${text}`, 'latin1'),
  'one NUL': (text: string) => Buffer.from(`const joint = "\0";\n${text}`),
  'lone CRs': (text: string) => Buffer.from(text.replaceAll('\n', '\r')),
};

/** Each leaves `path` changed from `before` to `after`, and may return flags for the review. */
const GIT_STATES = {
  edited: (repo, path, before, after) => {
    repo.commit({ [path]: before });
    repo.write(path, after);
  },
  untracked: (repo, path, _before, after) => void repo.write(path, after),
  staged: (repo, path, _before, after) => {
    repo.write(path, after);
    repo.git('add', '--all');
  },
  'staged, then undone in the working tree': (repo, path, before, after) => {
    GIT_STATES.edited(repo, path, before, after);
    repo.git('add', '--all');
    repo.write(path, before);
  },
  renamed: (repo, path, before, after) => {
    repo.commit({ 'old.txt': before });
    repo.git('rm', '--quiet', 'old.txt');
    repo.write(path, after);
    repo.git('add', '--all');
  },
  'marked -diff': (repo, path, before, after) => {
    repo.commit({ '.gitattributes': `${path} -diff\n`, [path]: before });
    repo.write(path, after);
  },
  'in a submodule': (repo, path, before, after) => {
    repo.write(`lib/${path}`, before);
    for (const args of [
      ['init', '--quiet'],
      ['add', '--all'],
      ['commit', '--quiet', '--message', 'Start'],
    ])
      repo.git('-C', 'lib', ...args);
    repo.commit({ '.gitmodules': '[submodule "lib"]\n\tpath = lib\n\turl = ./lib\n' });
    repo.write(`lib/${path}`, after);
  },
  'over the size cap': (repo, path, _before, after) => {
    repo.write(path, Buffer.concat(Array(20).fill(after)));
    return ['--max-bytes', '2000'];
  },
};

const changes = fc.record({
  folder: fc.constantFrom('', 'src/', 'src/dist/', 'build/', 'vendor/', 'pkg/generated/', 'target/', 'café/'),
  name: fc.constantFrom('auth.ts', 'verify.rs', 'deploy.ps1', 'Makefile', 'credentials.py', 'lock.go', 'run'),
  encoding: fc.constantFrom(...Object.keys(ENCODINGS)),
  state: fc.constantFrom(...Object.keys(GIT_STATES)),
});

test.each(SEEDS)('a source file is shown, or there is no pass, seed %i', async (seed) => {
  const change = draw(changes, seed);
  const box = await scriptedCouncil(({ role }) => (role === 'seat' ? { text: review([]) } : undefined));
  const repo = repository(box, { 'notes.md': 'Notes.\n' });
  const [before, after] = [{}, { 9: `${MARK}();` }].map((lines) =>
    ENCODINGS[change.encoding](source('auth', 20, lines)),
  );
  const flags = GIT_STATES[change.state](repo, change.folder + change.name, before, after) ?? [];
  repo.write('notes.md', 'Better notes.\n');
  const { code, json } = await repo.run(['review', '--models', 'a,b', '--fail-on', 'major', '--json', ...flags]);
  const wasShown = box.provider.requests[0].prompt.includes(MARK);
  expect(`${code} ${json().gate.status}`, JSON.stringify(change)).toMatch(
    wasShown ? /^(0 pass|2 inconclusive)$/ : /^2 inconclusive$/,
  );
});
