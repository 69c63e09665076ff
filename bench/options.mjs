import { parseArgs } from 'node:util';

const USAGE = `npm run bench -- [--only REGEX] [--pairs N] [--node24 PATH] [--soak]

  --only REGEX   Only the rows whose name matches
  --pairs N      Timed pairs for each row (default 9; a third of that for slow rows)
  --node24 PATH  Node 24 or later, which mcporter needs (default: BENCH_NODE24)
  --soak         In place of the rows, 100,000 calls through one guard, 50 at a time`;

export function readOptions(args) {
  try {
    const [text, flag] = [{ type: 'string' }, { type: 'boolean' }];
    const { values } = parseArgs({ args, options: { only: text, pairs: text, node24: text, soak: flag } });
    const pairs = Number(values.pairs ?? 9);
    if (!Number.isInteger(pairs) || pairs < 1) throw new Error('--pairs takes a whole number above zero');
    const ownNode = Number.parseInt(process.versions.node, 10) >= 24 ? process.execPath : undefined;
    const node24 = values.node24 ?? process.env.BENCH_NODE24 ?? ownNode;
    return { only: new RegExp(values.only ?? ''), pairs, node24, soak: values.soak };
  } catch (error) {
    console.error(`${error.message}\n\n${USAGE}`);
    process.exit(2);
  }
}
