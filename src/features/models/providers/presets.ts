import { badArgs } from '../../../domain/errors.ts';
import { PRESETS, type Preset } from '../../../domain/models/descriptors.ts';
import { isHttpUrl, withApiPath } from '../../../domain/models/providers.ts';
import { findVariable } from '../../../store/config/env-file.ts';

/** Where a kind of server listens: `<PRESET>_BASE_URL`, else where its own variables say, else its usual address. */
export function presetBaseURL(preset: Preset): string {
  const { name, baseURL, addressHint, apiPath } = PRESETS[preset];
  const variable = (variableName: string): string | undefined => findVariable([variableName])?.value;
  const override = `${preset.toUpperCase()}_BASE_URL`;
  const url = variable(override) ?? (typeof baseURL === 'function' ? baseURL(variable) : baseURL);
  if (!url) throw badArgs(`The address of ${name} is not known.`, addressHint ?? 'Give it with --url.');
  if (isHttpUrl(url)) return withApiPath(url, apiPath);
  throw badArgs(`The address of ${name}, ${url}, is not an http or https URL.`, `Set ${override}.`);
}
