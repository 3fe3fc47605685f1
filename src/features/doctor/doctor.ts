import type { Config } from '../../domain/config/config.ts';
import type { Doctor, DoctorCheck } from '../../domain/documents/setup/doctor.ts';
import { toAmicusError } from '../../domain/errors.ts';
import { loadConfig } from '../../store/config/config.ts';
import { projectPath } from '../../store/paths.ts';
import { version } from '../about.ts';
import { checkKnownKeys, type KeyCheck } from '../models/keys/check.ts';
import { applyFixes } from './apply-fixes.ts';
import type { Check, Patient } from './check.ts';
import { mcpCheck, skillsCheck } from './host-checks.ts';
import { configDirCheck, nodeCheck, projectRootCheck } from './machine-checks.ts';
import {
  agentsCheck,
  aliasesCheck,
  catalogCheck,
  creditCheck,
  defaultModelCheck,
  keysCheck,
  localProvidersCheck,
} from './model-checks.ts';
import { sandboxCheck } from './sandbox-check.ts';

/** In the order that they run: the catalog is refreshed before the checks that read it. */
const CHECKS: readonly Check[] = [
  nodeCheck,
  configDirCheck,
  keysCheck,
  catalogCheck,
  defaultModelCheck,
  aliasesCheck,
  creditCheck,
  localProvidersCheck,
  agentsCheck,
  sandboxCheck,
  skillsCheck,
  mcpCheck,
  projectRootCheck,
];

function configOrEmpty(): Config {
  try {
    return loadConfig();
  } catch {
    return {};
  }
}

async function runCheck({ id, name, worst, examine }: Check, patient: Patient): Promise<DoctorCheck> {
  try {
    return { id, name, ...(await examine(patient)) };
  } catch (error) {
    const { message, hint } = toAmicusError(error);
    return { id, name, status: worst, message, hint };
  }
}

/** With `fix`, it fixes what it can first, so that the checks show what is left. */
export async function runDoctor(
  options: { project?: string | undefined; fix?: boolean | undefined } = {},
): Promise<Doctor> {
  const project = projectPath(options.project);
  const degrades = options.fix ? await applyFixes(project) : [];
  let keyChecks: Promise<KeyCheck[]> | undefined;
  const patient: Patient = { project, config: configOrEmpty(), keyChecks: () => (keyChecks ??= checkKnownKeys()) };
  const checks: DoctorCheck[] = [];
  for (const check of CHECKS) checks.push(await runCheck(check, patient));
  return {
    schemaVersion: 2,
    type: 'doctor',
    ok: checks.every(({ status }) => status !== 'error'),
    version: version(),
    timestamp: new Date().toISOString(),
    checks,
    ...(degrades.length > 0 && { degrades }),
  };
}
