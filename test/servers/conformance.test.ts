// The server scenarios of the protocol's official conformance suite, which speaks only HTTP.
import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import readline from 'node:readline';
import { commandFlags, guardServer, urlFlags } from '../support/mcp-servers.mjs';
import { cli, Sandbox } from '../support/sandbox.mjs';
import { ourProgram, PROGRAMS, suiteNode } from './support/programs.js';

const SCENARIOS = 32;
const FIXTURE = ourProgram('fixture');

/** A script prints its URL when it is ready. */
async function urlOf(child: ChildProcess): Promise<string> {
  return (await once(readline.createInterface({ input: child.stdout }), 'line'))[0];
}

const start = (sandbox: Sandbox, ...args: string[]) =>
  sandbox.spawn(process.execPath, args, { stdio: ['pipe', 'pipe', 'inherit'] });
const bridged = (sandbox: Sandbox, ...args: string[]) =>
  start(sandbox, ourProgram('bridge'), process.execPath, ...args);
const hosted = (sandbox: Sandbox) => start(sandbox, FIXTURE, 'http');

async function guarded(sandbox: Sandbox, flags: string[]): Promise<ChildProcess> {
  await guardServer(sandbox, 'fixture', flags);
  return bridged(sandbox, cli, 'mcp', 'serve', 'fixture', '--scope', 'user');
}

const ROUTES: Record<string, (sandbox: Sandbox) => ChildProcess | Promise<ChildProcess>> = {
  'a local server, direct': (sandbox) => bridged(sandbox, FIXTURE, 'stdio'),
  'a local server, guarded': (sandbox) => guarded(sandbox, commandFlags(FIXTURE, 'stdio')),
  'a hosted server, direct': hosted,
  'a hosted server, guarded': async (sandbox) => guarded(sandbox, urlFlags(await urlOf(hosted(sandbox)), 'http')),
};

test.each(Object.keys(ROUTES))(`%s, passes ${SCENARIOS} of ${SCENARIOS} scenarios`, async (route) => {
  const node = suiteNode();
  const sandbox = new Sandbox();
  const server = await ROUTES[route](sandbox);
  const args = ['server', '--url', await urlOf(server), '--suite', 'all', '--output-dir', 'results'];
  const { code, stderr } = await sandbox.exec(node, [path.join(PROGRAMS, 'conformance'), ...args]);
  // A guard writes to its log as it ends, which must be before its home is deleted.
  server.stdin.end();
  await once(server, 'close');
  if (!sandbox.exists('results')) throw new Error(`The suite did not run:\n${stderr}`);

  const scenarios = fs.readdirSync(sandbox.path('results'));
  const failures = scenarios
    .flatMap((scenario) => sandbox.readJson(`results/${scenario}/checks.json`))
    .filter(({ status }) => status === 'FAILURE')
    .map(({ id, errorMessage }) => `${id}: ${errorMessage}`);
  expect(failures).toEqual([]);
  expect(scenarios).toHaveLength(SCENARIOS);
  expect(code).toBe(0);
});
