// Ten times the input may take ten times as long, and no more.
import { guardServer, Mock, tool } from '../../test/support/mcp-servers.mjs';
import { Home } from '../home.mjs';
import { serve, session } from './guard.mjs';

const last = (count) => `item-${count - 1}`;

function withLock(count) {
  const home = new Home();
  const servers = Array.from({ length: count }, (_, index) => [
    `item-${index}`,
    { url: `https://example.com/${index}`, targets: ['claude', 'codex', 'cursor'], addedAt: new Date(0) },
  ]);
  home.write('.agents-pack/mcp-lock.json', { schemaVersion: 1, servers: Object.fromEntries(servers) });
  return home;
}

async function withTools(count) {
  const home = new Home();
  const tools = Array.from({ length: count }, (_, index) => tool(`item-${index}`));
  await guardServer(home, 'mock', (await Mock.start(home, { tools })).flags);
  return home;
}

function add(sizes) {
  const home = new Home(sizes);
  return home.timed(Home.ours('mcp add docs https://example.com --yes'), () => home.holding('example.com') === 3);
}

/** The name, the usual size in words and as a number, and the side for a size. */
const CASES = [
  [
    '`status`, 1,000 servers',
    ['100 servers', 100],
    async (count) => {
      const home = withLock(count);
      await home.ok('mcp sync --yes');
      return home.timed(Home.ours('mcp status --check'), new RegExp(last(count)));
    },
  ],
  [
    '`sync`, 1,000 servers',
    ['100 servers', 100],
    (count) => {
      const home = withLock(count);
      return home.timed(Home.ours('mcp sync --yes'), () => home.holding(last(count)) === 3);
    },
  ],
  ['`add`, 50 MB `.claude.json`', ['5 MB', 5e6], (claudeSize) => add({ claudeSize })],
  ['`add`, 500 KB `config.toml`', ['50 KB', 5e4], (codexSize) => add({ codexSize })],
  [
    '`test`, 1,000 tools',
    ['100 tools', 100],
    async (count) => (await withTools(count)).timed(Home.ours('mcp test mock --json'), new RegExp(last(count))),
  ],
  [
    'guard to tool list, 1,000 tools',
    ['100 tools', 100],
    async (count) => session(await withTools(count), serve('mock'), last(count)),
  ],
];

export const growthRows = CASES.map(([name, [against, usual], sideOf]) => ({
  name: `growth: ${name}`,
  against,
  target: 10,
  slow: true,
  prepare: async () => [await sideOf(10 * usual), await sideOf(usual)],
}));
