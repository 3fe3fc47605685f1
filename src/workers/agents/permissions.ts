// How amicus answers when an agent asks before it acts.
import type { RequestPermissionRequest, RequestPermissionResponse } from '@agentclientprotocol/sdk/unstable';
import { fieldsOf, nonBlank } from '../../domain/json.ts';
import { confine, pathScopeOf } from '../../store/files/path-scope.ts';

const HARMLESS_KINDS = ['read', 'search', 'think'];
const PATH_FIELDS = ['path', 'file_path', 'filePath', 'absolute_path', 'dir_path'];

/** Held to the same reach as amicus's own tools. */
function isReadable(path: string, project: string): boolean {
  try {
    confine(pathScopeOf(project), path);
    return true;
  } catch {
    return false;
  }
}

export function isPermitted(
  { kind, locations, rawInput }: RequestPermissionRequest['toolCall'],
  project: string,
): boolean {
  // An agent need not fill in `locations`.
  const named = PATH_FIELDS.flatMap((field) => nonBlank(fieldsOf(rawInput)[field]) ?? []);
  const paths = [...named, ...(locations ?? []).map(({ path }) => path)];
  return HARMLESS_KINDS.includes(kind ?? '') && paths.every((path) => isReadable(path, project));
}

/** Never picks an "always" option, which the agent would save in the user's settings. */
export function permissionAnswer({ options }: RequestPermissionRequest, permitted: boolean): RequestPermissionResponse {
  const option = options.find(({ kind }) => kind === (permitted ? 'allow_once' : 'reject_once'));
  return { outcome: option ? { outcome: 'selected', optionId: option.optionId } : { outcome: 'cancelled' } };
}
