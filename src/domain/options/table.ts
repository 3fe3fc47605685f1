// Every option of a launch. Flags, MCP arguments, the library's types and checks, pack and config fields, the Action's
// inputs and docs/options.md all derive from this table. Help lists the options in this order.

import { THINKING_LEVELS } from '../leg/call.ts';
import { CLIENTS, SUMMARY_LENGTHS } from '../leg/session-choices.ts';
import { AGENT_MODES, READ_TOOLS } from '../leg/tools.ts';
import { GATEWAY_CHOICES } from '../route.ts';
import { FAIL_ON } from '../scoring/scales.ts';
import type { Option } from './option.ts';

const COUNCILS = ['council', 'review'] as const;
const BENCHES = [...COUNCILS, 'fanout'] as const;
const FORKS = ['fanout', 'start'] as const;
const SESSIONS = [...FORKS, 'continue', 'resume'] as const;
const LAUNCHES = [...COUNCILS, ...SESSIONS] as const;
const TEMPLATED = [...COUNCILS, ...FORKS, 'continue'] as const;

/** For what an agent, a shared pack or a workflow must not choose, or has no use for. */
const LOCAL = ['cli', 'library'] as const;
/** For what belongs to one run, and so not in a pack. */
const CALLERS = [...LOCAL, 'mcp'] as const;
const SAVED = [...CALLERS, 'pack'] as const;
const EVERYWHERE = [...SAVED, 'action'] as const;

export const OPTIONS = {
  // What to work on
  prompt: {
    type: 'string',
    value: 'text',
    help: 'The task',
    operations: ['council', ...FORKS, 'continue'],
    faces: CALLERS,
    cli: { aliases: ['briefing'], repeats: 'join' },
  },
  promptFile: {
    type: 'files',
    value: 'file',
    help: 'Read the task from a file; - is standard input, and several files are joined',
    helpFor: { council: 'The briefing and its material; - is standard input, and several files are joined' },
    operations: ['council', ...FORKS, 'continue'],
    faces: CALLERS,
    names: { mcp: 'briefingFile' },
    mcp: { path: 'sent' },
  },
  paths: {
    type: 'repeated',
    help: 'Alone, the files and directories to review whole; with a change to review, those to keep',
    operations: ['review'],
    faces: CALLERS,
    cli: { positional: true },
    mcp: { help: 'Alone: review these whole. With staged or base: a filter' },
  },
  staged: {
    type: 'boolean',
    help: 'Review what is staged for the next commit',
    operations: ['review'],
    faces: CALLERS,
    cli: { aliases: ['cached'] },
  },
  base: {
    type: 'string',
    value: 'ref',
    help: "Review this branch's commits since it left this branch, tag or commit",
    operations: ['review'],
    faces: CALLERS,
    mcp: { help: 'Review the commits since this ref' },
  },
  diffFile: {
    type: 'string',
    value: 'file',
    help: 'Review the unified diff in this file; - is standard input',
    operations: ['review'],
    faces: CALLERS,
    names: { cli: 'diff' },
    cli: { repeats: 'refuse' },
    mcp: { path: 'sent' },
  },
  diff: { type: 'string', help: 'Review this unified diff, given as text', operations: ['review'], faces: ['library'] },
  focus: {
    type: 'string',
    value: 'text',
    help: 'What the reviewers should look at hardest',
    operations: ['review'],
    faces: EVERYWHERE,
    cli: { repeats: 'join' },
  },
  maxBytes: {
    type: 'integer',
    value: 'n',
    help: 'Cut the material to this size, by whole files',
    default: 120_000,
    // This leaves room for the instructions within the limit on a briefing.
    max: 10_000_000,
    operations: ['review'],
    faces: EVERYWHERE,
    names: { action: 'diff_cap_bytes' },
    action: { help: 'How much of the diff the models see. Over it, whole files are cut and the gate cannot pass' },
  },
  retryFailed: {
    type: 'string',
    value: 'waveId',
    help: "Run a finished wave's failed legs again",
    operations: ['fanout'],
    faces: LOCAL,
  },

  // Who works on it
  model: {
    type: 'string',
    value: 'model',
    help: 'An alias or id (config default)',
    helpFor: { continue: 'An alias or id (that of the earlier session)' },
    operations: ['start', 'continue'],
    faces: [...SAVED, 'config'],
    names: { config: 'default' },
    mcp: { help: 'Alias or vendor/model' },
  },
  models: {
    type: 'list',
    value: 'a,b',
    help: 'The models, as aliases or ids; one may repeat',
    operations: BENCHES,
    faces: EVERYWHERE,
    names: { pack: 'bench' },
    excludes: 'council',
    action: { help: 'Two or more models, as aliases or ids, separated by commas. Set this or council' },
  },
  council: {
    type: 'string',
    value: 'name',
    help: 'A saved or built-in bench, in place of a list of models',
    operations: BENCHES,
    faces: [...EVERYWHERE, 'config'],
    names: { pack: 'bench' },
    excludes: 'models',
    mcp: { help: 'Named bench, instead of models' },
    action: { help: 'A built-in bench, such as budget, in place of models' },
  },
  chair: {
    type: 'string',
    value: 'model',
    help: 'Who sums up (config chair, else the best-ranked seat)',
    operations: COUNCILS,
    faces: [...EVERYWHERE, 'config'],
    mcp: { help: 'Sums up; not on the bench' },
    action: { help: 'The model that sums up. By default, the best-ranked seat' },
  },
  critic: {
    type: 'string',
    value: 'model',
    help: 'Give this seat an adversarial brief',
    operations: COUNCILS,
    faces: EVERYWHERE,
    excludes: 'lenses',
    mcp: { help: 'One of the bench' },
  },
  lenses: {
    type: 'list',
    value: 'a,b',
    help: 'One perspective for each seat',
    operations: COUNCILS,
    faces: EVERYWHERE,
    excludes: 'critic',
    mcp: { help: 'One for each model' },
  },
  claudeReviewFile: {
    type: 'string',
    value: 'file',
    help: "Add the calling agent's own review, to be judged",
    operations: COUNCILS,
    faces: CALLERS,
    names: { cli: 'claude-review' },
    cli: { repeats: 'refuse' },
    mcp: { help: 'Your own review, to be judged too', path: 'sent' },
  },

  // How they work
  debate: {
    type: 'boolean',
    help: 'Let raisers answer disputes, and judges vote again',
    operations: COUNCILS,
    faces: EVERYWHERE,
    cli: { negatable: true },
    action: { default: 'false' },
  },
  tools: {
    type: 'list',
    value: 'tool',
    choices: READ_TOOLS,
    help: 'Let seats and judges read the project',
    operations: COUNCILS,
    faces: SAVED,
  },
  failOn: {
    type: 'string',
    choices: FAIL_ON,
    help: 'Exit 3 if the gate fails at this severity',
    operations: COUNCILS,
    faces: EVERYWHERE,
    action: {
      help: 'Fail the job on a recommended issue at this level or above (blocker, major or minor), or never (none)',
      default: 'blocker',
    },
  },
  noUi: {
    type: 'boolean',
    help: 'Run to the end with no chat, and print the summary',
    operations: ['start', 'continue', 'resume'],
    faces: SAVED,
    names: { cli: 'ui' },
    oppositeOn: ['cli'],
    cli: { negatable: 'only' },
    mcp: { help: 'No window: the answer ends it' },
  },
  agent: {
    type: 'string',
    choices: AGENT_MODES,
    help: 'What the model may do',
    operations: SESSIONS,
    faces: SAVED,
    cli: { aliases: ['mode'] },
    mcp: {
      help: 'Plan only reads. Chat (window default) asks first. Build (noUi default) edits and runs commands unasked',
    },
  },
  thinking: {
    type: 'string',
    value: 'level',
    choices: THINKING_LEVELS,
    help: `How hard the models think: ${THINKING_LEVELS.join(', ')}`,
    operations: LAUNCHES,
    faces: EVERYWHERE,
  },
  summaryLength: {
    type: 'string',
    choices: SUMMARY_LENGTHS,
    help: 'The length of the answer',
    default: 'normal',
    operations: SESSIONS,
    faces: SAVED,
  },

  // The calling conversation
  includeContext: {
    type: 'boolean',
    help: 'Send the calling conversation with the task (on)',
    operations: FORKS,
    faces: SAVED,
    names: { cli: 'context', pack: 'noContext' },
    oppositeOn: ['pack'],
    cli: { negatable: true },
    mcp: { help: 'Send this conversation too (true)' },
  },
  sessionId: {
    type: 'string',
    value: 'id',
    help: 'The conversation to take context from (current)',
    operations: FORKS,
    faces: CALLERS,
    names: { mcp: 'parentSession' },
  },
  sessionDir: {
    type: 'string',
    value: 'dir',
    help: 'Where the transcripts are; the client code-web needs it',
    operations: FORKS,
    faces: LOCAL,
  },
  client: { type: 'string', choices: CLIENTS, help: 'The caller (code-local)', operations: SESSIONS, faces: LOCAL },
  coworkProcess: {
    type: 'string',
    value: 'name',
    help: 'The Cowork process that is calling',
    operations: FORKS,
    faces: CALLERS,
  },
  contextTurns: {
    type: 'integer',
    value: 'n',
    help: 'Turns of context to include',
    default: 50,
    operations: [...FORKS, 'continue'],
    faces: SAVED,
  },
  contextSince: {
    type: 'string',
    value: 'age',
    help: 'Include context this recent, as in 30m, 2h or 1d',
    operations: FORKS,
    faces: SAVED,
    mcp: { help: 'As in 30m, 2h, 1d' },
  },
  contextMaxTokens: {
    type: 'integer',
    value: 'n',
    help: 'Tokens of context at most',
    default: 80_000,
    operations: [...FORKS, 'continue'],
    faces: SAVED,
  },

  // MCP servers for the model
  mcp: { type: 'repeated', value: 'name=url|command', help: 'Add an MCP server', operations: SESSIONS, faces: LOCAL },
  mcpConfig: {
    type: 'string',
    value: 'file',
    help: 'Add the MCP servers in a JSON file',
    operations: SESSIONS,
    faces: LOCAL,
    cli: { repeats: 'refuse' },
  },
  inheritMcp: {
    type: 'boolean',
    help: "Give the model the caller's MCP servers (on)",
    operations: SESSIONS,
    faces: [...LOCAL, 'pack'],
    names: { cli: 'no-mcp' },
    oppositeOn: ['cli'],
    cli: { help: "Do not inherit the caller's MCP servers" },
  },
  excludeMcp: {
    type: 'repeated',
    value: 'name',
    help: 'Leave out an MCP server',
    operations: SESSIONS,
    faces: [...LOCAL, 'pack'],
  },

  // Limits and routes
  maxCost: {
    type: 'number',
    value: 'usd',
    help: 'A hard ceiling on what the run spends, in US dollars',
    helpFor: { councilResume: 'A new ceiling, which counts what the run has already spent' },
    operations: [...LAUNCHES, 'councilResume'],
    faces: [...EVERYWHERE, 'config'],
    mcp: { help: 'Hard ceiling, USD' },
    action: { default: '2.00' },
  },
  timeoutMinutes: {
    type: 'number',
    value: 'minutes',
    help: 'Time limit for each model, in minutes; fractions are allowed',
    helpFor: { councilResume: 'A new time limit for each model' },
    default: 15,
    operations: [...LAUNCHES, 'councilResume'],
    faces: EVERYWHERE,
    names: { cli: 'timeout', mcp: 'timeout', pack: 'timeout', action: 'timeout' },
    mcp: { help: 'Minutes per model (15)' },
  },
  deadlineMinutes: {
    type: 'number',
    value: 'minutes',
    help: 'Time limit for the whole run, in minutes',
    helpFor: { councilResume: 'Time limit for the rest of the run' },
    operations: [...COUNCILS, 'councilResume'],
    faces: EVERYWHERE,
    names: { cli: 'deadline', mcp: 'deadline', pack: 'deadline', action: 'deadline' },
    mcp: { help: 'Minutes in all' },
  },
  costGate: {
    type: 'boolean',
    help: 'Check prices before the launch (on); the ceiling holds either way',
    operations: LAUNCHES,
    faces: EVERYWHERE,
    names: { mcp: 'noCostGate' },
    oppositeOn: ['mcp'],
    cli: { negatable: true },
  },
  gateway: {
    type: 'string',
    choices: GATEWAY_CHOICES,
    help: 'How to reach hosted models',
    default: 'auto',
    operations: LAUNCHES,
    faces: EVERYWHERE,
  },
  validateModel: {
    type: 'boolean',
    help: 'Check model ids against the catalog (on)',
    operations: LAUNCHES,
    faces: EVERYWHERE,
    cli: { negatable: true },
  },
  fallback: {
    type: 'boolean',
    help: 'Use a cheaper model when one is rate-limited (off)',
    operations: LAUNCHES,
    faces: EVERYWHERE,
    cli: { negatable: true },
  },

  // Saved settings and prompts
  pack: {
    type: 'string',
    value: 'name|file',
    help: 'Take defaults from a saved pack',
    operations: [...COUNCILS, ...FORKS],
    faces: CALLERS,
    mcp: { path: 'pack' },
  },
  template: {
    type: 'string',
    value: 'name|file',
    help: 'Build the prompt from a template',
    operations: TEMPLATED,
    faces: [...LOCAL, 'pack'],
    names: { pack: 'briefing.template' },
  },
  artifact: {
    type: 'string',
    value: 'file',
    help: "The file for the template's {{artifact}}",
    operations: TEMPLATED,
    faces: LOCAL,
    cli: { repeats: 'refuse' },
  },
  vars: {
    type: 'pairs',
    value: 'key=value',
    help: "A value for each of the template's {{var.key}}",
    operations: TEMPLATED,
    faces: LOCAL,
    names: { cli: 'var' },
  },

  // Where the run is kept, and under what names
  project: {
    type: 'string',
    value: 'dir',
    help: 'The project directory (AMICUS_PROJECT_DIR, else the working directory)',
    operations: [...LAUNCHES, 'councilResume', 'demo'],
    faces: CALLERS,
    names: { cli: 'cwd' },
  },
  outDir: {
    type: 'string',
    value: 'dir',
    help: 'The run directory (council-<runId>, in the project or in config runsDir)',
    operations: [...COUNCILS, 'demo'],
    faces: CALLERS,
    mcp: { path: 'written' },
  },
  runId: { type: 'string', value: 'id', help: 'Name the run', operations: [...COUNCILS, 'demo'], faces: LOCAL },
  waveId: { type: 'string', value: 'id', help: 'Name the wave', operations: ['fanout'], faces: LOCAL },
  taskId: { type: 'string', value: 'id', help: 'Name the session', operations: ['start', 'continue'], faces: LOCAL },
  tag: {
    type: 'string',
    value: 'tag',
    help: 'Label the run in lists and spend reports',
    helpFor: { continue: 'Refused: the tag is inherited', resume: 'Refused: the tag is inherited' },
    operations: LAUNCHES,
    faces: SAVED,
  },
  councilName: {
    type: 'string',
    value: 'label',
    help: 'Label the spend rows when no saved bench is named',
    operations: BENCHES,
    faces: [...LOCAL, 'pack'],
  },
  onComplete: {
    type: 'string',
    value: 'command',
    help: 'Run a shell command once the result is on disk',
    operations: [...BENCHES, 'councilResume'],
    faces: LOCAL,
  },
} as const satisfies Record<string, Option>;
