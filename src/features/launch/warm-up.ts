export { startSpareLane as warmUp } from '../../actors/pool/lane.ts';
