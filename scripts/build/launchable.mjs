// Gives the main bundle the form that bin/run.js expects. Nothing moves after esbuild has made the source map.
import { hash } from 'node:crypto';
import fs from 'node:fs';

const NOT_ASCII = /[^\0-\x7f]/g;
const SCOPE = 'module, require, __filename, __dirname';

/**
 * Run as a script, the bundle gives the launcher a function to call. It is also an ordinary module, for oclif's tools.
 * The first line is left empty for the stamp.
 */
export const WRAPPER = {
  banner: { js: `\n((run) => (typeof module === 'object' ? run(${SCOPE}) : run))(function (${SCOPE}) {` },
  footer: { js: '});' },
};

/** ASCII needs no decoding. esbuild escapes all but regular expressions and tagged templates. */
export const asciiSource = {
  name: 'ASCII source',
  setup({ onLoad }) {
    const escaped = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
    onLoad({ filter: /\.ts$/ }, ({ path }) => ({
      contents: fs.readFileSync(path, 'utf8').replace(NOT_ASCII, escaped),
      loader: 'ts',
    }));
  },
};

/** The stamp also heads the code cache. At 64 bytes it leaves the rest aligned, so that V8 need not copy it. */
export function stamped(code) {
  const at = code.search(NOT_ASCII);
  if (at >= 0) throw new Error(`The bundle must be ASCII, and a dependency holds ${code.slice(at, at + 60)}`);
  return `// sha256:${hash('sha256', code).slice(0, 54)}${code}`;
}
