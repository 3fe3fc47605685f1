import type { AnyStateMachine } from 'xstate';
import type { MachineName } from '../domain/documents/runs/event.ts';
import { admissionMachine } from './admission.ts';
import { chairMachine } from './chair.ts';
import { councilMachine } from './council.ts';
import { githubRequestMachine } from './github-request.ts';
import { legMachine } from './leg.ts';
import { partMachine } from './part.ts';
import { partsMachine } from './parts.ts';
import { proofMachine } from './proof.ts';
import { repairMachine } from './repair.ts';
import { rerunMachine } from './rerun.ts';
import { retryUnitMachine } from './retry-unit.ts';
import { stageMachine } from './stage.ts';
import { waveMachine } from './wave.ts';

/** The charts of a run, whose transitions are its events. */
export const machines: Record<MachineName, AnyStateMachine> = {
  council: councilMachine,
  parts: partsMachine,
  part: partMachine,
  stage: stageMachine,
  repair: repairMachine,
  chair: chairMachine,
  proof: proofMachine,
  'retry-unit': retryUnitMachine,
  wave: waveMachine,
  leg: legMachine,
  admission: admissionMachine,
};

/** With those that talk to GitHub. They run before and after a council, and write no events. */
export const allMachines: Record<string, AnyStateMachine> = {
  ...machines,
  'github-request': githubRequestMachine,
  rerun: rerunMachine,
};
