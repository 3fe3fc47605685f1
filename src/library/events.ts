// The lines of events.jsonl as a discriminated union. Every field can be read on any event; the event's name tells
// which of them are sure to be there.

import type { RunEvent as EventLine } from '../domain/documents/runs/event.ts';
import type { WaveUsage } from '../domain/documents/spend/usage.ts';
import type { EventNames } from './event-names.ts';

/** The fields that every event of a machine has. */
interface FieldsByMachine {
  leg: 'legId';
  stage: 'stage';
}

/** The further fields of the events that have them. */
interface FieldsByEvent {
  'run-started': 'bench' | 'chair';
  'run-terminal': 'status' | 'exitCode';
  'stage-terminal': 'status';
  'wave-started': 'models' | 'legIds';
  'wave-terminal': 'status' | 'counts' | 'exitCode';
  'retry-started': 'legIds';
  'retry-terminal': 'status';
  'leg-started': 'model' | 'modelInput' | 'role';
  'leg-backoff': 'reason' | 'attempt' | 'delayMs';
  'leg-fallback': 'toModel' | 'reason';
  'leg-terminal': 'model' | 'status' | 'durationMs' | 'usage';
}

type Present<Fields, Key> = Key extends keyof Fields
  ? Required<Pick<EventLine, Fields[Key] & keyof EventLine>>
  : unknown;

type EventOf<Machine, Name> = Name extends string
  ? EventLine & { machine: Machine; event: Name } & Present<FieldsByMachine, Machine> &
      Present<FieldsByEvent, Name> &
      (Name extends 'wave-terminal' ? { usage: WaveUsage } : unknown)
  : never;

/** One transition of one actor. Narrow it by `event` or by `machine`. A later version may add names. */
export type RunEvent = { [Machine in keyof EventNames]: EventOf<Machine, EventNames[Machine]> }[keyof EventNames];
