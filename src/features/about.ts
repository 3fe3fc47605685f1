export { packageVersion as version } from '../store/install.ts';
export { log, logDefect } from '../store/log.ts';
