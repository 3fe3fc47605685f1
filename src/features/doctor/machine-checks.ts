import { homedir } from 'node:os';
import { dirname } from 'node:path';
import { plural } from '../../domain/text/plain.ts';
import { loadConfig } from '../../store/config/config.ts';
import { isWritableDir } from '../../store/files/inspect.ts';
import { configDir, resolveProject, sessionStoreDir } from '../../store/paths.ts';
import { allOf, type Check, ok, warn } from './check.ts';
import { exposedFiles, staleTempFiles } from './hygiene.ts';

const FIX_HINT = 'Run amicus doctor --fix.';

export const nodeCheck: Check = {
  id: 'node',
  name: 'Node.js',
  worst: 'error',
  examine() {
    const { node } = process.versions;
    const [major = 0, minor = 0] = node.split('.').map(Number);
    if (major > 20 || (major === 20 && minor >= 19)) return ok(`v${node}`);
    return { status: 'error', message: `v${node} is too old.`, hint: 'Install Node.js 20.19 or later.' };
  },
};

export const configDirCheck: Check = {
  id: 'config-dir',
  name: 'Config directory',
  worst: 'warn',
  examine({ project }) {
    const directory = configDir();
    if (!isWritableDir(directory)) {
      return warn(
        `${directory} cannot be written to.`,
        'Fix its permissions, or set AMICUS_CONFIG_DIR to another directory.',
      );
    }
    loadConfig();
    const stale = staleTempFiles(project).length;
    const exposed = exposedFiles().map((path) => warn(`Other users can open ${path}.`, FIX_HINT));
    const litter = stale > 0 ? [warn(`A crash left ${plural(stale, 'temporary file')}.`, FIX_HINT)] : [];
    return allOf([...exposed, ...litter], directory);
  },
};

export const projectRootCheck: Check = {
  id: 'project-root',
  name: 'Project',
  worst: 'warn',
  examine(patient) {
    const project = resolveProject(patient.project);
    const hint = 'Run amicus in your project, or name it with --cwd or AMICUS_PROJECT_DIR.';
    if (project === homedir() || project === dirname(project)) {
      return warn(`${project} is not a project, and a model's tools could read all of it.`, hint);
    }
    const store = sessionStoreDir(project);
    return isWritableDir(store)
      ? ok(project)
      : warn(`Runs cannot be saved in ${store}.`, `Fix the permissions. ${hint}`);
  },
};
