// Installs the package outside the checkout, as a user would, and puts the installed command to work.
// `node scripts/check-install.mjs [tarball] [git]`. The command runs on the Node that runs this script.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { withBug } from '../test/support/bug.mjs';
import { McpClient, textOf } from '../test/support/mcp-client.mjs';
import { Mock } from '../test/support/mcp-servers.mjs';
import { closeSandboxes, repository, Sandbox } from '../test/support/sandbox.mjs';
import { checkEveryCommand } from './check-install/every-command.mjs';

// `npm install --global` of a git URL cannot build the package, so that is packed first too. It takes the last commit.
const SOURCES = { tarball: repository, git: `git+${pathToFileURL(repository)}` };

/** Gives the folder that holds the installed command. */
function install(source, folder) {
  const npm = (...args) => execFileSync('npm', [...args, '--loglevel=error'], { cwd: folder });
  npm('pack', source);
  const tarball = fs.readdirSync(folder).find((name) => name.endsWith('.tgz'));
  npm('install', '--global', '--ignore-scripts', '--prefix', 'prefix', `./${tarball}`);
  return path.join(folder, 'prefix', 'bin');
}

async function run(sandbox, line, ...more) {
  const { code, stdout, stderr } = await sandbox.exec('agents-pack', ['mcp', ...line.split(' '), ...more, '--json']);
  assert.equal(code, 0, `agents-pack mcp ${line}\n${stdout}${stderr}`);
  return JSON.parse(stdout);
}

async function checkMainJob(sandbox) {
  const add = 'add docs --url https://example.com/mcp';
  assert.equal((await run(sandbox, `${add} --dry-run`)).actions.length, 3);
  assert.deepEqual(sandbox.tree(), {});

  const { actions } = await run(sandbox, `${add} --yes`);
  const holding = () => actions.filter((action) => sandbox.read(action.path).includes('example.com'));
  assert.equal(holding().length, 3);
  assert.equal((await run(sandbox, 'status docs --check')).servers[0].state, 'available');

  await run(sandbox, 'remove docs --yes');
  assert.deepEqual(holding(), []);
}

async function checkGuardedCall(sandbox) {
  const mock = await Mock.start(sandbox);
  await run(sandbox, 'add mock', ...mock.flags);
  await run(sandbox, 'approve mock --yes');
  const { candidate } = await run(sandbox, 'test mock');
  await run(sandbox, `enable mock --candidate ${candidate} --approve`);

  const { command, args } = sandbox.readJson('.claude.json').mcpServers.mock;
  const agent = new McpClient(sandbox.spawn(command, args));
  await agent.initialize();
  assert.match(textOf(await agent.call('read', { word: 'héllo' })), /héllo/);
  assert.equal(await agent.close(), 0);
}

/** Without its source map, an installed package could not say where a fault arose. */
async function checkStack(sandbox) {
  const env = { AGENTS_PACK_DEBUG: '1', ...withBug('lookingForLock', 'A bug') };
  const { stderr } = await sandbox.exec('agents-pack', ['mcp', 'list'], { env });
  assert.match(stderr, /at src\/[\w/-]+\.ts:\d+/);
}

const asked = process.argv.slice(2);
try {
  for (const name of asked.length > 0 ? asked : Object.keys(SOURCES)) {
    assert.ok(name in SOURCES, `Name ${Object.keys(SOURCES).join(' or ')}`);
    const sandbox = new Sandbox();
    const bin = install(SOURCES[name], sandbox.root);
    sandbox.env.PATH = bin + path.delimiter + sandbox.env.PATH;
    await checkMainJob(sandbox);
    await checkGuardedCall(sandbox);
    await checkStack(sandbox);
    console.log(`Installed from ${name}: the main job and a guarded call work on Node ${process.versions.node}.`);
    if (name === 'tarball')
      console.log(`${await checkEveryCommand(bin)} runs in a pipe and a terminal ended as they should.`);
  }
} finally {
  closeSandboxes();
}
