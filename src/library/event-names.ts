// Generated from the state charts by `npm run generate`.

export interface EventNames {
  'council':
    | 'run-started'
    | 'run-terminal'
    | 'run-starting'
    | 'run-parts'
    | 'run-stage1'
    | 'run-stage2'
    | 'run-tally-provisional'
    | 'run-debate-defense'
    | 'run-debate-revote'
    | 'run-tally'
    | 'run-chair'
    | 'run-proof'
    | 'run-verdict'
    | 'run-closing'
    | 'run-resumed';
  'parts':
    | 'parts-started'
    | 'parts-terminal'
    | 'parts-running'
    | 'parts-joining';
  'part':
    | 'part-started'
    | 'part-terminal'
    | 'part-stage1'
    | 'part-stage2'
    | 'part-tally-provisional'
    | 'part-debate-defense'
    | 'part-debate-revote'
    | 'part-closing';
  'stage':
    | 'stage-started'
    | 'stage-terminal'
    | 'stage-opening'
    | 'stage-running'
    | 'stage-retrying'
    | 'stage-recording';
  'repair':
    | 'repair-started'
    | 'repair-terminal'
    | 'repair-asking'
    | 'repair-checking';
  'chair':
    | 'chair-started'
    | 'chair-terminal'
    | 'chair-asking'
    | 'chair-asking-again'
    | 'chair-asking-deputy'
    | 'chair-reading'
    | 'chair-asking-for-verdict';
  'proof':
    | 'proof-started'
    | 'proof-terminal'
    | 'proof-asking'
    | 'proof-reading'
    | 'proof-running'
    | 'proof-running-again'
    | 'proof-comparing'
    | 'proof-running-with-fix'
    | 'proof-running-at-base'
    | 'proof-checking'
    | 'proof-running-control'
    | 'proof-broken';
  'retry-unit':
    | 'retry-started'
    | 'retry-terminal'
    | 'retry-retrying'
    | 'retry-assessing';
  'wave':
    | 'wave-started'
    | 'wave-terminal'
    | 'wave-opening'
    | 'wave-running'
    | 'wave-recording'
    | 'retry-started';
  'leg':
    | 'leg-started'
    | 'leg-terminal'
    | 'leg-opening'
    | 'leg-deciding'
    | 'leg-admitting'
    | 'leg-queued'
    | 'leg-reserving'
    | 'leg-calling'
    | 'leg-cutting'
    | 'leg-recovering'
    | 'leg-backoff'
    | 'leg-fallback'
    | 'leg-checking-tool'
    | 'leg-approving'
    | 'leg-tooling'
    | 'leg-answered'
    | 'leg-idle'
    | 'leg-recording'
    | 'leg-listening';
  'admission':
    | 'admission-started'
    | 'admission-terminal'
    | 'admission-open'
    | 'admission-narrowing'
    | 'admission-limited'
    | 'admission-widening'
    | 'admission-paused';
}
