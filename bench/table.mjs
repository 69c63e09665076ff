export const HEADER = `| Work | Against | Ours | Theirs | Ratio | Target | Met |
|---|---|--:|--:|--:|--:|---|`;

/**
 * A row has a `name`, what it is measured `against`, and `prepare`, which gives its two sides: ours, then theirs.
 * A side is a function that does the work once, checks it, and gives a figure. Optional keys:
 *
 * - `unit`: of the figures, if not milliseconds
 * - `target`: the highest ratio that is good enough. Or `limit`: the most that ours may be, or `excess`: may add
 * - `slow`: a third of the pairs will do
 * - `skipped`: why it cannot run here
 */
export async function measureRow(row, pairs) {
  const { name, against, unit = 'ms' } = row;
  if (row.skipped) return lineOf(name, against, '', '', '', row.target, `not run: ${row.skipped}`);
  const samples = await sample(await row.prepare(), row.slow ? Math.ceil(pairs / 3) : pairs);
  const [ours, theirs] = [0, 1].map((side) => median(samples.map((pair) => pair[side])));
  const ratio = median(samples.map(([a, b]) => a / b));
  const shown = (figure) => `${figure.toFixed(figure < 10 ? 2 : figure < 100 ? 1 : 0)} ${unit}`;
  const verdict = (target, met) => [target, met ? 'yes' : '**no**'];
  const judge = () => {
    if (row.target) return verdict(row.target, ratio <= row.target);
    if (row.limit) return verdict(`${row.limit} ${unit}`, ours <= row.limit);
    if (row.excess) return verdict(`+${row.excess} ${unit}`, ours - theirs <= row.excess);
    return ['', ''];
  };
  return lineOf(name, against, shown(ours), shown(theirs), ratio.toFixed(2), ...judge());
}

/** The sides take turns to go first, so that a change in the machine's load falls on both. */
async function sample(sides, pairs) {
  const samples = [];
  for (let index = 0; index <= pairs; index++) {
    const pair = [];
    for (const side of index % 2 ? [0, 1] : [1, 0]) pair[side] = await sides[side]();
    samples.push(pair);
  }
  // The first pair only fills the system's caches.
  return samples.slice(1);
}

export function median(figures) {
  const sorted = figures.toSorted((a, b) => a - b);
  return (sorted[Math.floor((sorted.length - 1) / 2)] + sorted[Math.floor(sorted.length / 2)]) / 2;
}

const lineOf = (...cells) => `| ${cells.join(' | ')} |`;
