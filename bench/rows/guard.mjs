// The commands that talk to a server, on server-everything.
import assert from 'node:assert/strict';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { textOf } from '../../test/support/mcp-client.mjs';
import { commandFlags, EVERYTHING, guardServer } from '../../test/support/mcp-servers.mjs';
import { repository } from '../../test/support/sandbox.mjs';
import { Home, residentMiB } from '../home.mjs';
import { median } from '../table.mjs';

const MCPORTER = path.join(repository, 'bench/node_modules/mcporter/dist/cli.js');
const DIRECT = [EVERYTHING, 'stdio'];
const CALLS = 300;

export const serve = (name) => Home.ours(`mcp serve ${name} --scope user`);

export async function guardedHome(options) {
  const home = new Home(options);
  await guardServer(home, 'ev', commandFlags(...DIRECT));
  return home;
}

export async function echo(client, message) {
  assert.equal(textOf(await client.call('echo', { message })), `Echo: ${message}`);
}

/** A side that starts a server and lists its tools. `figureOf` is given the client, and how long that took. */
export function session(home, args, tool, figureOf = (_client, elapsed) => elapsed) {
  return async () => {
    const started = performance.now();
    const { client, tools } = await home.connect(args);
    const figure = await figureOf(client, performance.now() - started);
    assert.ok(tools.includes(tool), `${tool} is not among the tools`);
    client.child.kill();
    await client.closed;
    return figure;
  };
}

export async function medianCall(client, calls = CALLS, pauseMs = 0) {
  const times = [];
  for (let index = 0; index < calls; index++) {
    if (pauseMs) await sleep(pauseMs);
    const started = performance.now();
    await echo(client, `call ${index}`);
    times.push(performance.now() - started);
  }
  return median(times);
}

function sessionRow(name, figureOf, more) {
  const prepare = async () => {
    const home = await guardedHome();
    return [serve('ev'), DIRECT].map((args) => session(home, args, 'echo', figureOf));
  };
  return { name, against: 'the server, direct', prepare, ...more };
}

function testRow(flag, node) {
  return {
    name: `\`test${flag}\`, on Node 24`,
    against: 'mcporter list',
    target: 0.5,
    slow: true,
    skipped: !node && 'needs --node24',
    async prepare() {
      const home = await guardedHome({ node });
      const list = [
        MCPORTER,
        'list',
        '--stdio',
        `node ${DIRECT.join(' ')}`,
        '--name',
        'ev',
        ...flag.split(' ').slice(1),
      ];
      return [home.timed(Home.ours(`mcp test ev${flag}`), /get-sum/), home.timed(list, /get.sum/)];
    },
  };
}

function callRow(flag) {
  return {
    name: `\`call${flag}\``,
    against: 'the server, to its tool list',
    slow: true,
    async prepare() {
      const home = await guardedHome();
      const call = Home.ours(`mcp call ev echo --args {"message":"hello"}${flag}`);
      return [home.timed(call, /Echo: hello/), session(home, DIRECT, 'echo')];
    },
  };
}

export const guardRows = ({ node24 }) => [
  ...['', ' --json'].flatMap((flag) => [testRow(flag, node24), callRow(flag)]),
  sessionRow('guard, start to tool list', undefined, { target: 0.33 }),
  sessionRow('guard, median call', (client) => medianCall(client), { excess: 1, slow: true }),
  // Each of these waits for a listing.
  sessionRow('guard, median call after a pause', (client) => medianCall(client, 11, 300), { slow: true }),
  sessionRow('guard, memory before the first call', ({ child }) => residentMiB(child), {
    unit: 'MiB',
    limit: 70,
    slow: true,
  }),
];
