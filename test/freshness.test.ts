// Runs Jest itself, without npm, in a copy of the checkout whose one test passes.
import fs from 'node:fs';
import path from 'node:path';
import { repository, Sandbox } from './support/sandbox.mjs';

const FOLDERS = ['bin', 'dist', 'scripts', 'src', 'test/support'];
const FILES = ['jest.config.mjs', 'oclif.manifest.json', 'package.json', 'package-lock.json', 'tsconfig.json'];

class Checkout extends Sandbox {
  constructor() {
    super();
    for (const name of [...FOLDERS, ...FILES]) {
      fs.cpSync(path.join(repository, name), this.path(name), { recursive: true });
    }
    fs.symlinkSync(path.join(repository, 'node_modules'), this.path('node_modules'), 'junction');
    this.write('test/one.test.ts', "test('runs', () => {});");
  }

  jest() {
    return this.exec(process.execPath, ['node_modules/jest/bin/jest.js', '--cacheDirectory', this.path('cache')]);
  }

  get bundleWritten() {
    return fs.statSync(this.path('dist/main.js')).mtimeMs;
  }
}

test('a change to the source is built before the tests, once', async () => {
  const checkout = new Checkout();
  checkout.write('src/main.ts', `${checkout.read('src/main.ts')}\nexport const addedLater = 1;`);
  expect(await checkout.jest()).toMatchObject({ code: 0 });
  expect(checkout.read('dist/main.js').includes('addedLater')).toBe(true);

  const { bundleWritten } = checkout;
  expect(await checkout.jest()).toMatchObject({ code: 0 });
  expect(checkout.bundleWritten).toBe(bundleWritten);
});

test('a stale manifest stops the tests', async () => {
  const checkout = new Checkout();
  checkout.write('oclif.manifest.json', checkout.read('oclif.manifest.json').replace('"summary": "', '$&Old: '));
  const { code, stderr } = await checkout.jest();
  expect(code).toBe(1);
  expect(stderr).toContain('Run: npm run manifest');
  expect(stderr).not.toContain('one.test.ts');
});
