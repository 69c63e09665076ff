import fs from 'node:fs';
import path from 'node:path';
import { violations } from './support/architecture.js';
import { repository } from './support/sandbox.mjs';

test('the source keeps to docs/architecture.md', () => {
  const read = (...names: string[]) => fs.readFileSync(path.join(repository, ...names), 'utf8');
  const files = fs.readdirSync(path.join(repository, 'src'), { recursive: true }).filter((name) => /\.ts$/.test(name));
  const sources = Object.fromEntries(files.map((file) => [file.replaceAll(path.sep, '/'), read('src', file)]));
  expect(violations(read('docs/architecture.md'), sources)).toEqual([]);
});

describe('the check', () => {
  const PAGE = [
    '## Folders',
    '| `commands/` | Flags | operations |',
    '| `operations/` | Use cases | system |',
    '| `system/` | Files | |',
    '| `model/` | Rules. Pure | |',
  ].join('\n');
  const SOURCES = {
    'main.ts': "import './commands/add.js';",
    'commands/add.ts': "import '../operations/servers/add.js'; import '../model/rules.js';",
    'operations/servers/add.ts': "import './steps/name.js'; import '../../system/files.js';",
    'operations/servers/steps/name.ts': '',
    'operations/report/row.ts': '',
    'system/files.ts': "import 'node:fs'; // import '../commands/add.js';",
    'model/rules.ts': "import 'node:buffer'; import 'valibot';",
  };

  test.each([
    "import { a } from 'FILE';",
    "import 'FILE';",
    "import type { A } from 'FILE';",
    "import a = require('FILE');",
    "export { a } from 'FILE';",
    "export type { A } from 'FILE';",
    "export * from 'FILE';",
    "type A = import('FILE').A;",
    "const load = async () => (await import('FILE')).a;",
    "const load = () => require('FILE').a;",
  ])('sees %s', (text) => {
    expect(violations(PAGE, { ...SOURCES, 'commands/get.ts': text.replace('FILE', '../system/files.js') })).toEqual([
      'commands/get.ts imports system/files.ts, which its row does not list',
    ]);
  });

  test.each([
    ['views/list.ts', '', 'views has no row'],
    ['loose.ts', '', 'loose.ts has no row'],
    ['system/a.ts', "import '../main.js';", 'which its row does not list'],
    ['system/a.ts', 'import(name);', 'imports a computed name'],
    ['system/a.ts', "import './folder';", 'which is no file'],
    ['operations/servers/a.ts', "import '../report/row.js';", 'of a sibling subfolder'],
    ['operations/servers/snippet/a.ts', "import '../add.js';", 'a use case'],
    ['model/a.ts', "import fs from 'node:fs';", 'must be pure'],
    ['model/a.ts', "import fs from 'fs/promises';", 'must be pure'],
    ['model/a.ts', "process.getBuiltinModule('node:net');", 'must be pure'],
  ])('refuses %s with "%s"', (file, text, reason) => {
    expect(violations(PAGE, { ...SOURCES, [file]: text })).toEqual([expect.stringContaining(reason)]);
  });

  test('refuses a cycle, even of types', () => {
    const cycle = {
      'model/a.ts': "import './b.js';",
      'model/b.ts': "import './c.js';",
      'model/c.ts': "import type { A } from './a.js';",
    };
    expect(violations(PAGE, { ...SOURCES, ...cycle })).toEqual([
      'A cycle: model/a.ts → model/b.ts → model/c.ts → model/a.ts',
    ]);
  });

  test.each([
    [`${PAGE}\n| \`gone/\` | Nothing | |`, 'The row of gone has no folder'],
    [PAGE.replace('Files | |', 'Files | commands |'), 'The row of system lists commands, which is not below it'],
    [PAGE.replace('Files | |', 'Files | typo |'), 'The row of system lists typo, which is not below it'],
  ])('refuses a wrong table (%#)', (page, reason) => {
    expect(violations(page, SOURCES)).toEqual([reason]);
  });
});
