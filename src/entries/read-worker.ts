import { parentPort } from 'node:worker_threads';
import { type ReadRequest, runReadTool } from '../workers/tools/files/read-tools.ts';

parentPort?.on('message', (request: ReadRequest) => parentPort?.postMessage(runReadTool(request)));
