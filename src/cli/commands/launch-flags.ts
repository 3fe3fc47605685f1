import { THINKING_LEVELS } from '../../domain/leg/call.ts';
import { CLIENTS, SUMMARY_LENGTHS } from '../../domain/leg/session-choices.ts';
import { AGENT_MODES } from '../../domain/leg/tools.ts';
import { GATEWAY_CHOICES } from '../../domain/route.ts';
import { FAIL_ON } from '../../domain/scoring/scales.ts';
import { type FlagSet, jsonFlag } from '../command.ts';

export const promptFlags = {
  prompt: { type: 'string', value: 'text', aliases: ['briefing'], description: 'The task' },
  'prompt-file': { type: 'string', value: 'file', description: 'Read the task from a file; - is standard input' },
} as const satisfies FlagSet;

export const launchFlags = {
  timeout: { type: 'number', value: 'minutes', description: 'Time limit for each model (15); fractions are allowed' },
  'max-cost': { type: 'number', value: 'usd', description: 'A hard ceiling on what the run spends' },
  'cost-gate': { type: 'boolean', negatable: 'only', description: 'Skip the price checks before the launch' },
  gateway: { type: 'string', choices: GATEWAY_CHOICES, description: 'How to reach hosted models (auto)' },
  'validate-model': { type: 'boolean', negatable: true, description: 'Check model ids against the catalog (on)' },
  fallback: { type: 'boolean', negatable: true, description: 'Use a cheaper model when one is rate-limited (off)' },
  pack: { type: 'string', value: 'name|file', description: 'Take defaults from a saved pack' },
  template: { type: 'string', value: 'name|file', description: 'Build the prompt from a template' },
  artifact: { type: 'string', value: 'file', description: "The file for the template's {{artifact}}" },
  var: { type: 'repeated', value: 'key=value', description: "A value for the template's {{var.key}}; repeats" },
  tag: { type: 'string', value: 'tag', description: 'Label the run in lists and spend reports' },
  quiet: { type: 'boolean', description: 'Show no live progress' },
  ...jsonFlag,
} as const satisfies FlagSet;

export const sessionFlags = {
  agent: { type: 'string', choices: AGENT_MODES, aliases: ['mode'], description: 'What the model may do' },
  thinking: { type: 'string', choices: THINKING_LEVELS, value: 'level', description: THINKING_LEVELS.join(', ') },
  'summary-length': { type: 'string', choices: SUMMARY_LENGTHS, description: 'Of the answer (normal)' },
  context: { type: 'boolean', negatable: 'only', description: 'Leave out the calling conversation' },
  'session-id': { type: 'string', value: 'id', description: 'The conversation to take context from (current)' },
  'session-dir': { type: 'string', value: 'dir', description: 'Where the transcripts are; code-web needs it' },
  client: { type: 'string', choices: CLIENTS, description: 'The caller (code-local)' },
  'cowork-process': { type: 'string', value: 'name', description: 'The Cowork process that is calling' },
  'context-turns': { type: 'number', value: 'n', description: 'Turns of context to include (50)' },
  'context-since': { type: 'string', value: 'age', description: 'Include context this recent, as in 30m, 2h or 1d' },
  'context-max-tokens': { type: 'number', value: 'n', description: 'Tokens of context at most (80000)' },
  mcp: { type: 'repeated', value: 'name=url|command', description: 'Add an MCP server; repeats' },
  'mcp-config': { type: 'string', value: 'file', description: 'Add the MCP servers in a JSON file' },
  'no-mcp': { type: 'boolean', description: "Do not inherit the caller's MCP servers" },
  'exclude-mcp': { type: 'repeated', value: 'name', description: 'Leave out an MCP server; repeats' },
} as const satisfies FlagSet;

export const followFlags = {
  follow: { type: 'boolean', description: 'Mirror events to stderr' },
  'on-complete': { type: 'string', value: 'command', description: 'Run a shell command once the result is on disk' },
} as const satisfies FlagSet;

export const benchFlags = {
  models: { type: 'list', value: 'a,b', description: 'The models, as aliases or ids; one may repeat' },
  council: { type: 'string', value: 'name', description: 'A saved or built-in bench, in place of --models' },
  'council-name': { type: 'string', value: 'label', description: 'Label the spend rows when --council is not given' },
  ...followFlags,
} as const satisfies FlagSet;

/** Those that `council run` and `review` share. */
export const councilFlags = {
  ...benchFlags,
  chair: { type: 'string', value: 'model', description: 'Who sums up (config chair, else the best-ranked seat)' },
  critic: { type: 'string', value: 'model', description: 'Give this seat an adversarial brief' },
  lenses: { type: 'list', value: 'a,b', description: 'One perspective for each seat' },
  debate: { type: 'boolean', negatable: true, description: 'Let raisers answer disputes, and judges vote again' },
  'claude-review': { type: 'string', value: 'file', description: "Add the calling agent's own review, to be judged" },
  tools: { type: 'list', value: 'read,grep,glob', description: 'Let seats and judges read the project' },
  'fail-on': { type: 'string', choices: FAIL_ON, description: 'Exit 3 if the gate fails here' },
  deadline: { type: 'number', value: 'minutes', description: 'Time limit for the whole run' },
  'out-dir': { type: 'string', value: 'dir', description: 'The run directory (./council-<runId>)' },
  'run-id': { type: 'string', value: 'id', description: 'Name the run' },
  'dry-run': { type: 'boolean', description: 'Show seats, routes and estimated cost, and call no model' },
  ...launchFlags,
} as const satisfies FlagSet;
