// The operations word their advice for a terminal. A workflow has inputs and secrets, and no run to resume.

const INPUTS: Record<string, string> = {
  '--max-cost': 'max_cost',
  '--max-bytes': 'diff_cap_bytes',
  '--fail-on': 'fail_on',
  '--models': 'models:',
  '--chair': 'chair',
  '--critic': 'critic',
};

export function forWorkflow(advice: string): string {
  return advice
    .replace(/Go on with a higher ceiling: amicus council resume .*/, 'Raise max_cost, and run the job again.')
    .replace(/Then go on, [^:]*: amicus council resume \S+/, 'Then run the job again.')
    .replace(/(?:Set a working key with|Run): amicus key (\S+)(?: <key>)?/g, "Check the secret that holds $1's key")
    .replace('review them by path, or raise', 'raise')
    .replace(/--[a-z-]+/g, (flag) => INPUTS[flag] ?? flag);
}
