import { SPEND_GROUPINGS, SPEND_OPS } from '../../domain/spend/names.ts';
import { plainText } from '../../domain/text/plain.ts';
import { type Command, defineCommand, jsonFlag } from '../command.ts';
import { printResult } from '../output.ts';

const status = defineCommand({
  name: 'status',
  group: 'runs',
  args: '[id]',
  summary: 'Show how a session, wave or council stands',
  flags: { wave: { type: 'string', value: 'id', description: 'The same as giving the id' }, ...jsonFlag },
  run: async ({ args, flags }) => (await import('../observe/status.ts')).status(args[0], flags),
});

const list = defineCommand({
  name: 'list',
  group: 'daily',
  summary: 'List sessions, waves and councils, newest first',
  flags: {
    status: { type: 'string', value: 'status', description: 'Only those with this status, such as running' },
    all: { type: 'boolean', description: 'Those of every project' },
    search: { type: 'string', value: 'text', description: 'Only those with this in their id, tag, title or briefing' },
    limit: { type: 'number', value: 'n', description: 'At most this many; 0 is all (30 on a terminal, else all)' },
    ...jsonFlag,
  },
  run: async ({ flags }) => (await import('../observe/list.ts')).list(flags),
});

const read = defineCommand({
  name: 'read',
  group: 'daily',
  args: '<id>',
  summary: "Print a session's summary, a wave's answers or a council's verdict",
  flags: {
    summary: { type: 'boolean', description: 'The result (the default)' },
    conversation: { type: 'boolean', description: 'Every message and tool call' },
    metadata: { type: 'boolean', description: 'What is recorded about the run' },
    ...jsonFlag,
  },
  run: async ({ args: [id = ''], flags }) => (await import('../observe/read.ts')).read(id, flags),
});

const watch = defineCommand({
  name: 'watch',
  group: 'daily',
  args: '[id]',
  summary: 'Follow a run until it ends, and exit with its code',
  flags: {
    project: { type: 'string', value: 'dir', description: 'The same as --cwd' },
    interval: { type: 'number', value: 'seconds', description: 'Time between looks (2; at least 0.5)' },
    wait: { type: 'number', value: 'seconds', description: 'Time for the run to start in (60 on a terminal, else 3)' },
    plain: { type: 'boolean', description: 'Print event lines in place of the table' },
    json: { type: 'boolean', description: 'Print events and live documents, one on each line' },
    ui: { type: 'boolean', description: 'Open the Workspace in a browser; without an id, on the list of runs' },
  },
  async run({ args: [id], flags }) {
    if (flags.ui) return (await import('../observe/workspace.ts')).serveWorkspace(id, flags);
    return (await import('../observe/watch.ts')).watch(id, flags);
  },
});

const abort = defineCommand({
  name: 'abort',
  group: 'runs',
  args: '[id]',
  summary: 'Stop a session, a wave, a council or one leg',
  flags: { all: { type: 'boolean', description: 'Stop every run of the project' }, ...jsonFlag },
  async run({ args, flags }) {
    const { abortRun } = await import('../../features/observe/abort.ts');
    const document = await abortRun({ id: args[0], all: flags.all, project: flags.cwd });
    printResult(document, flags.json, ({ message }) => plainText(message));
    return 0;
  },
});

const spend = defineCommand({
  name: 'spend',
  group: 'daily',
  summary: 'Show what the calls to models have cost',
  flags: {
    since: { type: 'string', value: 'days', description: 'Only this recent, as in 7d' },
    wave: { type: 'string', value: 'id', description: 'Only this wave' },
    council: { type: 'string', value: 'id|name', description: 'Only this council run, or the runs of this name' },
    project: { type: 'string', value: 'dir', description: 'Only this project; . is the current one' },
    model: { type: 'string', value: 'prefix', description: 'Only the models whose id begins so' },
    op: { type: 'string', choices: SPEND_OPS, description: 'Only this kind of call' },
    failed: { type: 'boolean', description: 'Only the calls that did not complete' },
    'group-by': { type: 'string', choices: SPEND_GROUPINGS, value: 'key', description: SPEND_GROUPINGS.join(', ') },
    rows: { type: 'boolean', description: 'Also list the calls, the newest 1000 at most' },
    ...jsonFlag,
  },
  examples: ['spend --since 7d --group-by day', 'spend --project . --failed --rows'],
  async run({ flags: { json, cwd, project, 'group-by': groupBy, ...filters } }) {
    const options = { ...filters, groupBy, project: cwd, filterProject: project };
    return (await import('../observe/spend.ts')).spend(options, json);
  },
});

const clean = defineCommand({
  name: 'clean',
  group: 'runs',
  summary: 'Remove old finished runs and their sessions; ledgers and decisions stay',
  flags: {
    'older-than': {
      type: 'string',
      value: 'days',
      description: 'Only those that ended this long ago (30d; 0d is any)',
    },
    unfinished: { type: 'boolean', description: 'Also those that failed, crashed or were aborted' },
    'dry-run': { type: 'boolean', description: 'Only say what would be removed' },
    yes: { type: 'boolean', description: 'Remove them without asking' },
    ...jsonFlag,
  },
  examples: ['clean', 'clean --older-than 7d --yes'],
  run: async ({ flags }) => (await import('../clean/clean.ts')).clean(flags),
});

export const observeCommands: Command[] = [status, list, read, watch, abort, spend, clean];
