import { isCredentialPath } from '../../domain/credential-files.ts';
import { badArgs } from '../../domain/errors.ts';
import type { AnyOptions } from '../../domain/options/options.ts';
import { MINUTE_MS } from '../../domain/units.ts';
import { realPath } from '../../store/files/inspect.ts';
import { readUserText } from '../../store/files/user-file.ts';
import { renderTemplate } from './template.ts';
import { readTemplate } from './template-files.ts';

const MAX_ARTIFACT_BYTES = 256 * 1024;

/** The date on the user's own calendar. */
function today(): string {
  const now = new Date();
  return new Date(now.getTime() - now.getTimezoneOffset() * MINUTE_MS).toISOString().slice(0, 10);
}

/** A pack from someone else names its own template. */
function refuseCredentials(path: string | null | undefined): void {
  if (!path || ![path, realPath(path)].some(isCredentialPath)) return;
  throw badArgs(`${path} is a credential file, and is not sent to models.`, 'Name another file.');
}

export function fillTemplate(
  name: string,
  { prompt, artifact, vars = {}, project }: Pick<AnyOptions, 'prompt' | 'artifact' | 'vars'> & { project: string },
): { text: string; notices: string[] } {
  const template = readTemplate(name);
  for (const path of [template.path, artifact]) refuseCredentials(path);
  return renderTemplate(template, {
    prompt,
    artifact:
      artifact === undefined
        ? undefined
        : { path: artifact, text: readUserText(artifact, 'The artifact', MAX_ARTIFACT_BYTES) },
    date: today(),
    project,
    vars,
  });
}
