import type { AgentMode } from '../../domain/leg/tools.ts';
import { maskSecrets } from '../../domain/mask-secrets.ts';
import { maskKnownSecrets } from '../../domain/secrets/known-secrets.ts';
import { knownSecrets } from '../../store/config/credentials.ts';

/** A model that edits would write a mask back into the file, so from it only the user's own keys are kept. */
export function redactorFor(mode: AgentMode): (output: string) => string {
  const keys = knownSecrets();
  const mask = mode === 'Plan' ? maskSecrets : maskKnownSecrets;
  return (output) => mask(output, keys);
}
