import { badArgs } from '../../../domain/errors.ts';
import { isHttpUrl, LOCAL_PRESETS, type LocalPreset, withApiPath } from '../../../domain/models/providers.ts';
import { findVariable } from '../../../store/config/env-file.ts';

/** The variables with which a server's own users move it. */
function movedAddress(preset: LocalPreset): string | undefined {
  const { OLLAMA_HOST, LLAMA_ARG_PORT } = process.env;
  if (preset === 'llamacpp' && LLAMA_ARG_PORT) return `http://127.0.0.1:${LLAMA_ARG_PORT}`;
  if (preset !== 'ollama' || !OLLAMA_HOST) return undefined;
  const host = OLLAMA_HOST.trim().replace(
    /^(https?:\/\/)?(?:0\.0\.0\.0|\[::\]|(?=:\d))/,
    (_, scheme = '') => `${scheme}127.0.0.1`,
  );
  if (host.includes('://')) return host;
  return `http://${host}${/:\d+(?:\/|$)/.test(host) ? '' : `:${LOCAL_PRESETS.ollama.port}`}`;
}

/** Where a kind of server listens: `<PRESET>_BASE_URL`, else its own variable, else its usual port. */
export function presetBaseURL(preset: LocalPreset): string {
  const variable = `${preset.toUpperCase()}_BASE_URL`;
  const url =
    findVariable([variable])?.value ?? movedAddress(preset) ?? `http://127.0.0.1:${LOCAL_PRESETS[preset].port}`;
  if (isHttpUrl(url)) return withApiPath(url);
  throw badArgs(
    `The address of ${LOCAL_PRESETS[preset].name}, ${url}, is not an http or https URL.`,
    `Set ${variable}.`,
  );
}
