// Runs inside a new network namespace: node isolated.mjs <socket> <port> <command...>
// The only thing that the command can reach is that loopback port, which leads to the test through the socket.
import { execFileSync, spawn } from 'node:child_process';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';

const [socket, port, command, ...args] = process.argv.slice(2);

execFileSync('ip', ['link', 'set', 'lo', 'up']);
createServer((client) => pipeline(client, connect(socket), client, () => {})).listen(Number(port), '127.0.0.1', () => {
  spawn(command, args, { stdio: 'inherit' }).on('exit', (code) => process.exit(code ?? 1));
});
