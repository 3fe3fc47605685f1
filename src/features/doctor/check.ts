import type { Config } from '../../domain/config/config.ts';
import type { DoctorCheck } from '../../domain/documents/setup/doctor.ts';
import type { KeyCheck } from '../models/keys/check.ts';

export type Finding = Pick<DoctorCheck, 'status' | 'message' | 'hint'>;

export interface Patient {
  /** As it was given, and not yet known to exist. */
  project: string;
  /** Empty when the file is broken, which the checks that read it themselves report. */
  config: Config;
  /** Each provider is asked once, however many checks want to know. */
  keyChecks(): Promise<KeyCheck[]>;
}

export interface Check {
  id: string;
  name: string;
  /** The status when the check itself throws. */
  worst: 'warn' | 'error';
  examine(patient: Patient): Finding | Promise<Finding>;
}

export function ok(message: string): Finding {
  return { status: 'ok', message, hint: null };
}

export function warn(message: string, hint: string): Finding {
  return { status: 'warn', message, hint };
}

/** Several warnings as one, or `otherwise` when there are none. */
export function allOf(findings: readonly Finding[], otherwise: string): Finding {
  const warnings = findings.filter(({ status }) => status !== 'ok');
  if (warnings.length === 0) return ok(otherwise);
  return warn(
    warnings.map(({ message }) => message).join(' '),
    [...new Set(warnings.map(({ hint }) => hint))].join(' '),
  );
}
