// A tour of the real CLI in a throwaway home. It needs no agent and no network.
import { styleText } from 'node:util';
import { cli, Sandbox } from '../test/support/sandbox.mjs';

const SERVER = 'https://example.com/mcp';
const CODEX_FILE = '.codex/config.toml';
const CODEX_SETTINGS = '# Chosen with care\nmodel_reasoning_effort = "high"   # slow, but worth it\n';

const paint = (style, text) => (process.stdout.hasColors?.() ? styleText(style, text) : text);
const say = (text) => console.log(`\n${paint(['bold', 'cyan'], `# ${text}`)}`);
const prompt = (line) => console.log(paint('bold', `$ ${line}`));

const sandbox = new Sandbox();

async function run(line) {
  prompt(`agents-pack mcp ${line}`);
  const child = sandbox.spawn(process.execPath, [cli, 'mcp', ...line.split(' ')], {
    stdio: ['ignore', 'inherit', 'inherit'],
    env: { NO_COLOR: process.env.NO_COLOR, TERM: process.env.TERM },
  });
  const code = await new Promise((resolve) => child.on('close', resolve));
  if (code !== 0) throw new Error(`agents-pack exited with code ${code}`);
}

try {
  console.log('This runs in a throwaway home, with stand-ins for Claude Code, Codex and Cursor.');
  sandbox.write(CODEX_FILE, CODEX_SETTINGS);

  say("Preview a server, in each agent's own spelling. Nothing is written.");
  await run(`add docs --url ${SERVER} --dry-run`);

  say('Add it: to all three agents, or to none.');
  await run(`add docs --url ${SERVER} --yes`);

  say('Someone edits ~/.cursor/mcp.json by hand, and status notices.');
  sandbox.write('.cursor/mcp.json', sandbox.read('.cursor/mcp.json').replace(SERVER, 'https://example.com/old'));
  await run('status');

  say('Put ours back.');
  await run('sync --force --yes');

  say('Remove it.');
  await run('remove docs --yes');

  if (sandbox.read(CODEX_FILE) !== CODEX_SETTINGS) throw new Error(`${CODEX_FILE} has changed`);
  say("Codex's file is as it was before, byte for byte.");
  prompt(`cat ~/${CODEX_FILE}`);
  process.stdout.write(sandbox.read(CODEX_FILE));
} finally {
  sandbox.close();
}
