// Five agents at once, against an authorization server that ends the whole login when a refresh token is used twice.
import { setTimeout as sleep } from 'node:timers/promises';
import { openGuard, textOf, until } from '../../support/mcp-client.mjs';
import { failureOf, loggedIn, rowOf } from './support.js';

const GUARDS = 5;
const CALLS_AT_ONCE = 4;
const EXPIRIES = 20;
const LIFETIME = 3;
const LONG = 300_000;

/** The guards, each of which keeps four calls going until `stop`. One that is killed is started again. */
async function busyAgents(settings = {}) {
  const { box, server, opened } = await loggedIn({
    isReal: true,
    lifetime: LIFETIME,
    beforeMs: 20,
    afterMs: 30,
    ...settings,
  });
  const outcomes: { at: number; failure?: string }[] = [];
  const start = () => openGuard(box, 'tracker', { detached: true });
  const agents = await Promise.all(Array.from({ length: GUARDS }, start));
  let isOver = false;
  const call = async (agent) => {
    const message = `call ${Math.random()}`;
    const { result, error } = await agent.exchange('tools/call', { name: 'echo', arguments: { message } });
    if (agent.isKilled) return;
    const text = result ? textOf(result) : error.message;
    outcomes.push({ at: Date.now(), failure: text === `Echo: ${message}` ? undefined : text });
  };
  const working = agents.map(async (_, index) => {
    for (; !isOver; await sleep(150)) {
      if (agents[index].isKilled) agents[index] = await start();
      await Promise.all(Array.from({ length: CALLS_AT_ONCE }, () => call(agents[index])));
    }
  });
  return {
    box,
    server,
    outcomes,
    /** With its whole process group, as Codex does it. */
    kill(index: number) {
      if (agents[index].isKilled) return;
      agents[index].isKilled = true;
      process.kill(-agents[index].child.pid, 'SIGKILL');
    },
    async passExpiries(count: number, meanwhile = () => sleep(200)) {
      const wanted = (await server.refreshes()).length + count;
      while ((await server.refreshes()).length < wanted && !outcomes.at(-1)?.failure?.includes('mcp login'))
        await meanwhile();
    },
    async stop() {
      isOver = true;
      await Promise.all(working);
      await Promise.all(agents.map((agent) => agent.close()));
      const refreshes = await server.refreshes();
      expect(refreshes.filter(({ error }) => error)).toEqual([]);
      // A second refresh for one expiry would follow the first at once. The server counts in whole seconds.
      const gaps = refreshes.slice(1).map(({ at }, index) => at - refreshes[index].at);
      expect(Math.min(...gaps)).toBeGreaterThan(1000 * (LIFETIME - 2));
      expect(opened()).toHaveLength(1);
      expect(await rowOf(box)).toMatchObject({ state: 'available', login: { state: 'logged-in' } });
      return { refreshes: refreshes.length, failures: outcomes.filter(({ failure }) => failure) };
    },
  };
}

test(
  'five guards, four calls at a time, twenty expiries: no call fails, and each expiry has one refresh',
  async () => {
    const agents = await busyAgents();
    await agents.passExpiries(EXPIRIES);
    const { refreshes, failures } = await agents.stop();
    expect(failures).toEqual([]);
    expect(refreshes).toBeGreaterThanOrEqual(EXPIRIES);
    expect(agents.outcomes.length).toBeGreaterThan(EXPIRIES * GUARDS * CALLS_AT_ONCE);
  },
  LONG,
);

test(
  'the same with guards killed at random, and all of them while a rotated token is on its way',
  async () => {
    const agents = await busyAgents({ afterMs: 150 });
    let [seed, answered, kills] = [11, 0, 0];
    await agents.passExpiries(EXPIRIES, async () => {
      await sleep(25);
      seed = (seed * 48_271) % 2_147_483_647;
      if (seed % 24 === 0) agents.kill(seed % GUARDS);
      const { length } = await agents.server.refreshes();
      if (length > answered && length % 2) for (let index = 0; index < GUARDS; index++, kills++) agents.kill(index);
      answered = length;
    });
    const { refreshes, failures } = await agents.stop();
    expect(failures).toEqual([]);
    expect(refreshes).toBeGreaterThanOrEqual(EXPIRIES);
    expect(kills).toBeGreaterThanOrEqual(GUARDS * 5);
  },
  LONG,
);

test(
  'the same with the authorization server down for a while: calls say so, and then go on with no new login',
  async () => {
    const agents = await busyAgents();
    await agents.passExpiries(EXPIRIES / 2);
    // Between two refreshes: an answer that is cut off takes the only refresh token with it.
    await sleep(500);
    await agents.server.setDown(true);
    const down = Date.now();
    await sleep(3000 * LIFETIME);
    expect((await rowOf(agents.box)).login.state).toBe('logged-in');
    await agents.server.setDown(false);
    await agents.passExpiries(1);
    const up = Date.now() + 1000 * LIFETIME;
    await agents.passExpiries(EXPIRIES / 2);
    const { failures } = await agents.stop();
    expect(failures.length).toBeGreaterThan(0);
    for (const { at, failure } of failures) {
      expect(failure).toMatch(/Cannot reach tracker: its authorization server is unreachable/);
      expect(at > down && at < up).toBe(true);
    }
  },
  LONG,
);

test.each(['SIGKILL', 'SIGTERM'])(
  'after %s to a guard in a slow refresh, the next guard takes that very token',
  async (signal) => {
    const { box, server } = await loggedIn();
    await server.end('access_token');
    await server.set({ afterMs: 4000 });
    const [first, second] = [await openGuard(box, 'tracker'), await openGuard(box, 'tracker')];
    void first.exchange('tools/call', { name: 'read' });
    await until(async () => (await server.refreshes()).length === 1);
    first.child.kill(signal);
    expect(await failureOf(second)).toBeUndefined();
    expect(await server.refreshes()).toHaveLength(1);
  },
);

test('when the refreshing process itself is killed, its lock holds nobody up', async () => {
  const { box, server } = await loggedIn();
  await server.end('access_token');
  await server.set({ beforeMs: 600_000 });
  const first = await openGuard(box, 'tracker');
  void first.exchange('tools/call', { name: 'read' });
  await until(async () => (await server.events()).filter(({ asked }) => asked).length === 2);
  await server.set({ beforeMs: 0 });
  const marker = Object.keys(box.tree()).find((name) => name.includes('.turns/'));
  first.child.kill('SIGKILL');
  process.kill(Number(marker.split('-').at(-2)), 'SIGKILL');
  // A call waits 15 s at most, and the hanging request would hold the lock for a minute.
  expect(await failureOf(await openGuard(box, 'tracker'))).toBeUndefined();
});
