// The entry amicus-council/machines.

export { machines } from '../machines/index.ts';
