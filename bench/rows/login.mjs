// A hosted server-everything behind OAuth, through the guard and through mcp-remote, each with a stored login.
import path from 'node:path';
import { installBrowser } from '../../test/support/browser.mjs';
import { startKeyring } from '../../test/support/keyring.mjs';
import { OAuthServer } from '../../test/support/oauth.mjs';
import { repository } from '../../test/support/sandbox.mjs';
import { Home } from '../home.mjs';
import { echo, medianCall, serve, session } from './guard.mjs';

const MCP_REMOTE = path.join(repository, 'bench/node_modules/mcp-remote/dist/proxy.js');

/** With `expires`, the server has forgotten each side's access token before it starts. */
function loginRow(name, figureOf, { expires, ...more }) {
  const prepare = async () => {
    const home = new Home();
    await startKeyring(home);
    installBrowser(home);
    const server = await OAuthServer.start(home, { isReal: true });
    await server.guard(home);
    // In its first run, which is not counted, mcp-remote logs in.
    return [serve('tracker'), [MCP_REMOTE, server.url]].map((args) => async () => {
      if (expires) await server.end('access_token');
      return session(home, args, 'echo', figureOf)();
    });
  };
  const skipped = process.platform !== 'linux' && 'needs a keyring of its own, as on Linux';
  return { name: `guard with a login, ${name}`, against: 'mcp-remote', prepare, skipped, ...more };
}

async function toFirstResult(client, elapsed) {
  const started = performance.now();
  await echo(client, 'hello');
  return elapsed + performance.now() - started;
}

export const loginRows = [
  loginRow('start to tool list', undefined, { target: 0.25 }),
  loginRow('start to first result', toFirstResult, { target: 0.5 }),
  loginRow('start to first result, with a refresh', toFirstResult, { target: 0.5, expires: true }),
  loginRow('median call', (client) => medianCall(client, 100), { target: 0.5, slow: true }),
];
