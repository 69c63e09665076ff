// Many calls through one guard: each must get its own answer, and the guard's memory must level off.
import assert from 'node:assert/strict';
import { residentMiB } from './home.mjs';
import { echo, guardedHome, serve } from './rows/guard.mjs';

const CALLS = 100_000;
const AT_A_TIME = 50;
const ROUNDS = 10;
const PATIENCE_MS = 120_000;
/** Over the second half. One small object kept for each call would be more. */
const MAX_GROWTH_MIB = 5;

export async function soak() {
  const home = await guardedHome();
  const { client } = await home.connect(serve('ev'));
  const sizes = [];
  let sent = 0;
  console.log('| Calls | Calls a second | Memory |\n|--:|--:|--:|');
  for (let round = 1; round <= ROUNDS; round++) {
    const caller = async () => {
      while (sent < (round * CALLS) / ROUNDS) await echo(client, `call ${++sent}`);
    };
    // Ending the guard fails any call that it has lost.
    const timer = setTimeout(() => client.child.kill(), PATIENCE_MS).unref();
    const started = performance.now();
    await Promise.all(Array.from({ length: AT_A_TIME }, caller));
    const rate = CALLS / ROUNDS / ((performance.now() - started) / 1000);
    clearTimeout(timer);
    sizes.push(residentMiB(client.child));
    console.log(`| ${sent} | ${rate.toFixed(0)} | ${sizes.at(-1).toFixed(1)} MiB |`);
  }
  assert.equal(await client.close(), 0);
  const growth = sizes.at(-1) - Math.max(...sizes.slice(0, ROUNDS / 2));
  assert.ok(growth <= MAX_GROWTH_MIB, `Memory grew by ${growth.toFixed(1)} MiB in the second half`);
  console.log('\nNo call was lost or crossed, and memory is flat.');
}
