import { stripVTControlCharacters } from 'node:util';
import { shellLine } from '../../src/model/text.js';
import { cli } from './sandbox.mjs';

export const [UP, DOWN, ENTER, CTRL_C] = ['\x1b[A', '\x1b[B', '\r', '\x03'];

/** Runs the built CLI on a real pseudo-terminal of 80 columns, by util-linux's `script`. */
export function onTerminal(box, args, env = {}) {
  const command = shellLine([process.execPath, cli, ...(typeof args === 'string' ? args.split(' ') : args)]);
  const line = `stty cols 80 rows 40; ${command}; code=$?; stty -a; exit $code`;
  const child = box.spawn('script', ['-qefc', line, '/dev/null'], { env: { TERM: 'xterm', ...env } });
  const terminal = {
    raw: '',
    read: 0,
    ended: new Promise((resolve) => child.on('close', resolve)),

    /** Waits for text that has not been seen yet, and gives all that came since the last wait. */
    async see(pattern) {
      for (let over = false; ; ) {
        const text = stripVTControlCharacters(terminal.raw).slice(terminal.read);
        const match = pattern.exec(text);
        if (match) {
          terminal.read += match.index + match[0].length;
          return text;
        }
        if (over) throw new Error(`Never saw ${pattern} in:\n${text}`);
        const more = new Promise((resolve) => child.stdout.once('data', () => resolve(false)));
        over = await Promise.race([more, terminal.ended.then(() => true)]);
      }
    },

    async answer(pattern, keys) {
      const text = await terminal.see(pattern);
      child.stdin.write(keys);
      return text;
    },
  };
  child.stdout.setEncoding('utf8').on('data', (text) => {
    terminal.raw += text;
  });
  return terminal;
}
