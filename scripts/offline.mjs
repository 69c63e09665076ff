// Runs a command in a loopback-only network namespace, where the system allows one.
import { spawnSync } from 'node:child_process';

const command = process.argv.slice(2);
const inNamespace = (argv) => ['unshare', '-n', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh', ...argv];
const run = ([program, ...args], stdio) => spawnSync(program, args, { stdio }).status ?? 1;

const allowed = run(inNamespace(['true']), 'ignore') === 0;
process.exitCode = run(allowed ? inNamespace(command) : command, 'inherit');
