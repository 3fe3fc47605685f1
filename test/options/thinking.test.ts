import { expect, test } from 'vitest';
import { scriptedCouncil } from '../support/council.ts';
import { until } from '../support/sandbox.ts';

test('--thinking reaches every call of a council, and a resumed run keeps it', async () => {
  let stuck = true;
  const box = await scriptedCouncil(({ role }) => (stuck && role === 'judge' ? { end: 'hang' } : undefined));
  const { child, done } = box.start(box.args('--models', 'a,b', '--thinking', 'HIGH'));
  await until(() => box.provider.requests.length === 4, 'the judges');
  child.kill('SIGKILL');
  await done;
  stuck = false;
  expect((await box.run(['council', 'resume', 'r'])).code).toBe(0);
  expect(box.provider.requests.map(({ role, body }) => `${role} ${body.reasoning_effort}`)).toEqual(
    ['seat', 'seat', 'judge', 'judge', 'judge', 'judge', 'chair'].map((role) => `${role} high`),
  );
});

test("a review takes a pack's thinking level, and asks for none when none is set", async () => {
  const box = await scriptedCouncil();
  const pack = box.write('pack.json', { name: 'p', kind: 'council', bench: ['a', 'b'], options: { thinking: 'low' } });
  const levels = async (...flags: string[]) => {
    expect((await box.run(['review', 'brief.md', ...flags])).code).toBe(0);
    return new Set(box.provider.requests.splice(0).map(({ body }) => body.reasoning_effort));
  };
  expect(await levels('--pack', pack)).toEqual(new Set(['low']));
  expect(await levels('--models', 'a,b')).toEqual(new Set([undefined]));
});
