// Makes node:fs fail from outside the product: `FAULT='{…}' node --require faults-preload.cjs …`. See faults.mjs.
const fs = require('node:fs');
const path = require('node:path');
const { constants } = require('node:os');

const { kind, at, before, write, dieBefore, mounted, impatient, trace } = JSON.parse(process.env.FAULT);
const real = { ...fs };
const traced = real.openSync(trace, 'w');
const opened = new Map();

const WRITES = ['writeSync', 'writeFileSync', 'appendFileSync'];
const CREATES = ['openSync', 'mkdirSync', 'copyFileSync', 'linkSync', 'symlinkSync'];
const OTHERS = ['renameSync', 'unlinkSync', 'rmSync', 'rmdirSync', 'ftruncateSync', 'fsyncSync', 'fsync', 'utimesSync'];
const RIGHTS = ['chmodSync', 'fchmodSync', 'chownSync', 'fchownSync'];

let count = 0;
let depth = 0;
let struck = false;

/** As in Node, an error from an open file names no path. */
function fail(code, { call, file }) {
  const named = !WRITES.includes(call) && !call.startsWith('f') && { path: file };
  throw Object.assign(new Error(`${code}: injected`), { code, errno: -constants.errno[code], ...named });
}

const die = () => process.kill(process.pid, 'SIGKILL');

/** Writes the first half of a call's data, and gives how much that was. */
function writeHalf({ call, args: [target, data, ...rest] }) {
  const bytes = Buffer.from(data);
  if (call !== 'writeSync') return real[call](target, bytes.subarray(0, bytes.length >> 1), ...rest);
  const [offset = 0, length = bytes.length - offset, position] =
    typeof data === 'string' ? [0, bytes.length, rest[0]] : rest;
  return real.writeSync(target, bytes, offset, length >> 1, position);
}

/** On a full disk, bytes that a file already has can still be overwritten. */
function needsRoom({ call, args: [target, data, ...rest], file }) {
  if (CREATES.includes(call)) return !fs.existsSync(file);
  if (!WRITES.includes(call)) return false;
  const size = fs.statSync(file, { throwIfNoEntry: false })?.size ?? 0;
  const whole = Buffer.byteLength(data);
  if (call !== 'writeSync') return typeof target !== 'number' || whole > size;
  return (typeof data === 'string' ? (rest[0] ?? 0) + whole : (rest[2] ?? 0) + (rest[1] ?? whole)) > size;
}

/** A bare `write` that runs out of room does not fail: it says that it wrote less. */
function runOutOfRoom(step) {
  const written = WRITES.includes(step.call) && writeHalf(step);
  return step.call === 'writeSync' && written ? written : fail('ENOSPC', step);
}

const FAULTS = {
  kill: die,
  'torn write': (step) => {
    if (WRITES.includes(step.call)) writeHalf(step);
    die();
  },
  interrupt: (step) => {
    process.kill(process.pid, 'SIGINT');
    return step.proceed();
  },
  denied: (step) => fail('EACCES', step),
  full: (step) => fail('ENOSPC', step),
  'partial write': runOutOfRoom,
  'stays full': runOutOfRoom,
  rewrite: (step) => {
    for (const [file, text] of Object.entries(write)) real.writeFileSync(file, text);
    return step.proceed();
  },
};

function take(step) {
  const label = `${step.call.replace(/Sync$/, '')} ${path.relative(process.env.HOME, step.file)}`;
  const strikes = !struck && (++count === at || (before !== undefined && new RegExp(before).test(label)));
  real.writeSync(traced, `${label}\n`);
  if (dieBefore && new RegExp(dieBefore).test(label)) die();
  if (strikes) {
    struck = true;
    return FAULTS[kind](step);
  }
  if (struck && kind === 'stays full' && needsRoom(step)) fail('ENOSPC', step);
  if (step.call === 'renameSync' && step.file === mounted) fail('EBUSY', step);
  if (impatient && step.call === 'mkdirSync' && step.file.endsWith('.lock') && fs.existsSync(step.file)) {
    real.writeSync(2, `It would have waited for ${step.file}\n`);
    die();
  }
  return step.proceed();
}

for (const call of [...WRITES, ...CREATES, ...OTHERS, ...RIGHTS]) {
  fs[call] = (...args) => {
    const target = /^(rename|copyFile|link|symlink)/.test(call) ? args[1] : args[0];
    const file = typeof target === 'number' ? (opened.get(target) ?? '') : path.resolve(String(target));
    const proceed = () => {
      const result = real[call](...args);
      if (call === 'openSync') opened.set(result, file);
      return result;
    };
    const reads = call === 'openSync' && (args[1] ?? 'r') === 'r';
    // Node's own functions call one another, and that is still one step.
    if (depth > 0 || reads || !file.startsWith(process.env.HOME)) return proceed();
    depth++;
    try {
      return take({ call, args, file, proceed });
    } catch (error) {
      if (call !== 'fsync') throw error;
      return process.nextTick(args[1], error);
    } finally {
      depth--;
    }
  };
}
