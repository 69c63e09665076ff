import { dice } from '../support/faults.mjs';
import { Mock } from '../support/mcp-servers.mjs';
import { Sandbox } from '../support/sandbox.mjs';
import { World } from './world.js';

const LENGTH = 125;
const STEPS = Number(process.env.MODEL_STEPS ?? LENGTH);
const SEEDS = Array.from({ length: Math.ceil(STEPS / LENGTH) }, (_, index) => index + 1);
const tally: Record<string, number> = {};

afterAll(() => {
  if (process.env.MODEL_STEPS) process.stderr.write(`${JSON.stringify(tally)}\n`);
});

test.each(SEEDS)(
  'through random commands, edits and crashes, nothing is lost and status tells the truth (seed %i)',
  async (seed) => {
    const sandbox = new Sandbox();
    const { url } = await Mock.start(sandbox, { transport: 'http' });
    const world = new World(sandbox, dice(seed), [`${url}/1`, `${url}/2`, `${url}/3`]);
    try {
      for (let step = 0; step < LENGTH; step++) {
        await world.move();
        await world.check();
      }
    } catch (error) {
      error.message = `After:\n${world.log.join('\n')}\n\n${error.message}`;
      throw error;
    }
    for (const [outcome] of world.log.map((line) => line.split(':'))) tally[outcome] = (tally[outcome] ?? 0) + 1;
  },
  600_000,
);
