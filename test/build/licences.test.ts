import { expect, test } from 'vitest';
import { licenceNotices } from '../../scripts/licence-notices.ts';
import { sandbox } from '../support/sandbox.ts';

test('a bundled package has its own licence text or that of its repository, or the build fails', () => {
  const box = sandbox();
  for (const [name, repository] of Object.entries({ whole: 'one', sibling: 'one', bare: 'other' })) {
    box.write(`node_modules/${name}/package.json`, { name, version: '1.0.0', license: 'MIT', repository });
  }
  box.write('node_modules/whole/LICENSE.md', 'The terms.');
  const notices = (...names: string[]) =>
    licenceNotices(
      box.project,
      names.map((name) => `node_modules/${name}/index.js`),
    );
  expect(notices('whole', 'sibling')).toContain('sibling 1.0.0 (MIT)\n\nThe terms.');
  expect(() => notices('whole', 'bare')).toThrow('bare 1.0.0 has no licence text');
});
