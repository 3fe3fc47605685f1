import { execFileSync } from 'node:child_process';
import { randomInt } from 'node:crypto';

/** A sleep that can be told from any other by its length. */
export function sleeper() {
  const command = `sleep 300.${randomInt(1e9)}`;
  const count = () =>
    execFileSync('ps', ['-A', '-o', 'args='], { encoding: 'utf8' })
      .split('\n')
      .filter((line) => line === command).length;
  return { command, count };
}
