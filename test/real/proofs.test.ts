// Commits of public projects whose bug was fixed later. The replies are scripted; the code, its tools and the sandbox are real.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { fenced, review, scriptedCouncil } from '../support/council.ts';
import { realSandbox } from '../support/find-sandbox.ts';
import { CACHE, install } from './support/programs.ts';

const GO_MODULES = join(CACHE, 'go-modules');

const CASES = [
  {
    project: 'TypeScript with node_modules',
    repository: 'honojs/hono',
    commit: '234b083777d34fb1efadbe8f504148e2e533428f',
    prepare(directory: string) {
      // The project's whole set of tools is far more than its tests need.
      const prefix = join(CACHE, 'vitest-2');
      if (!existsSync(prefix)) install('npm', ['install', '--prefix', prefix, 'vitest@2']);
      install('cp', ['-R', join(prefix, 'node_modules'), directory]);
    },
    claim: 'WSContext.send sends the whole buffer behind a Uint8Array, and not just the view',
    edit: { path: 'src/helper/websocket/index.ts', old: '? source.buffer :', new: '? source.slice().buffer :' },
    file: 'src/helper/websocket/view.test.ts',
    command: 'npx vitest run src/helper/websocket/view.test.ts --coverage.enabled=false',
    content: `import { WSContext } from '.'

it('sends only the bytes of a view', () => {
  const sent: number[] = []
  const send = (data: unknown) => sent.push(...new Uint8Array(data as ArrayBuffer))
  new WSContext({ send, close() {}, readyState: 1 }).send(new Uint8Array([1, 2, 3, 4]).subarray(1, 3))
  expect(sent).toEqual([2, 3])
})
`,
    failure: 'to deeply equal [ 2, 3 ]',
  },
  {
    project: 'Python with an editable install in a virtual environment',
    repository: 'pallets/flask',
    commit: 'e13373f838ab34027c5a80e16a6cb8262d41eab7',
    prepare(directory: string) {
      install('python3', ['-m', 'venv', join(directory, '.venv')]);
      install(join(directory, '.venv/bin/pip'), ['install', '--quiet', '--editable', directory, 'pytest<8.4']);
    },
    claim: 'New sessions are signed with a fallback key, because the current key does not come last',
    edit: { path: 'src/flask/sessions.py', old: 'keys.extend(fallbacks)', new: 'keys[:0] = fallbacks' },
    file: 'tests/test_signing_key.py',
    command: 'pytest -q tests/test_signing_key.py',
    content: `import flask


def serializer(**config):
    app = flask.Flask(__name__)
    app.config.update(config)
    return app.session_interface.get_signing_serializer(app)


def test_a_new_session_outlives_the_fallback_key():
    cookie = serializer(SECRET_KEY="new", SECRET_KEY_FALLBACKS=["old"]).dumps({"user": 1})
    assert serializer(SECRET_KEY="new").loads(cookie) == {"user": 1}
`,
    failure: 'Signature',
  },
  {
    project: 'a Go module',
    repository: 'spf13/cobra',
    commit: '212ea4078323771dc49b6f25a41d84efbaac3a4c',
    prepare(directory: string) {
      install('env', [`GOMODCACHE=${GO_MODULES}`, 'go', '-C', directory, 'mod', 'download', '-modcacherw']);
    },
    claim: 'The help flag is offered as a completion for a command that parses no flags',
    edit: {
      path: 'completions.go',
      old: 'finalCmd.InitDefaultHelpFlag()',
      new: 'if !finalCmd.DisableFlagParsing {\n\t\tfinalCmd.InitDefaultHelpFlag()\n\t}',
    },
    file: 'plugin_completion_test.go',
    command: 'go test -run TestPluginIsNotOfferedHelp .',
    content: `package cobra

import (
	"strings"
	"testing"
)

func TestPluginIsNotOfferedHelp(t *testing.T) {
	root := &Command{Use: "root", Run: emptyRun}
	root.AddCommand(&Command{Use: "plugin", DisableFlagParsing: true, Run: emptyRun})
	output, _ := executeCommand(root, ShellCompNoDescRequestCmd, "plugin", "-")
	if strings.Contains(output, "--help") {
		t.Fatalf("offered --help: %q", output)
	}
}
`,
    failure: 'offered --help',
  },
];

function checkOut(repository: string, commit: string, directory: string) {
  const clone = join(CACHE, 'repositories', repository.split('/')[1] as string);
  if (!existsSync(clone)) install('git', ['clone', '--quiet', '--bare', `https://github.com/${repository}`, clone]);
  install('git', ['clone', '--quiet', '--shared', '--no-checkout', clone, directory]);
  install('git', ['-C', directory, 'checkout', '--quiet', commit]);
}

describe.skipIf(!realSandbox)('a real bug is reproduced and fixed', () => {
  it.each(CASES)(
    'in $project',
    async ({ repository, commit, prepare, claim, edit, file, content, command, failure }) => {
      const finding = {
        id: 1,
        severity: 'major',
        claim,
        location: edit.path,
        rationale: 'See the line.',
        quote: edit.old,
      };
      const script = { files: [{ path: file, content }], command, fix: [edit] };
      const replies: Record<string, string> = { seat: review([finding]), prover: fenced(script) };
      const box = await scriptedCouncil(({ role = '' }) => (replies[role] ? { text: replies[role] } : undefined), {
        env: { GOMODCACHE: GO_MODULES },
      });
      rmSync(box.path('brief.md'));
      checkOut(repository, commit, box.project);
      prepare(box.project);
      const status = () => execFileSync('git', ['status', '--porcelain'], { cwd: box.project, encoding: 'utf8' });
      const before = { status: status(), text: readFileSync(box.path(edit.path), 'utf8') };

      const flags = ['--commit', commit, '--prove', '--proof-timeout', '600', '--models', 'a,b', '--run-id', 'r'];
      const { code, stderr } = await box.run(['review', ...flags]);
      expect(code, stderr).toBe(0);
      const { proof } = box.runFile('verdict.json').issues[0];
      expect(proof, JSON.stringify(proof.runs.at(-1))).toMatchObject({
        status: 'reproduced',
        fixProved: true,
        attempts: 1,
      });
      expect(proof.output).toContain(failure);
      expect(status()).toBe(before.status);

      expect((await box.run(['fix', 'r', '--add-test'])).stdout).toMatch(/^Applied issue-1.*\n {2}Proved/);
      expect([box.read(edit.path), box.read(file)]).toEqual([before.text.replace(edit.old, edit.new), content]);
      const PATH = [box.path('.venv/bin'), process.env.PATH].join(':');
      execFileSync('sh', ['-c', command], { cwd: box.project, env: { ...box.env, PATH } });
    },
  );
});
