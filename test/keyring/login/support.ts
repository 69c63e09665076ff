import { installBrowser } from '../../support/browser.mjs';
import { startKeyring } from '../../support/keyring.mjs';
import { textOf } from '../../support/mcp-client.mjs';
import { addServer } from '../../support/mcp-servers.mjs';
import { OAuthServer } from '../../support/oauth.mjs';
import { Sandbox } from '../../support/sandbox.mjs';

/** A home with a keyring and a browser, and a server that is not added yet. */
export async function setting(settings = {}) {
  const box = new Sandbox();
  const [server] = await Promise.all([OAuthServer.start(box, settings), startKeyring(box)]);
  return { box, server, opened: installBrowser(box) };
}

/** The same, with the server added as `tracker`, and consent to it. */
export async function consented(settings = {}, flags: string[] = []) {
  const made = await setting(settings);
  await addServer(made.box, 'tracker', [...made.server.flags, ...flags]);
  return made;
}

export async function loggedIn(settings = {}, flags: string[] = []) {
  const made = await setting(settings);
  await made.server.guard(made.box, flags);
  return made;
}

export async function rowOf(box: Sandbox) {
  return (await box.json('mcp status tracker')).servers[0];
}

/** The text of a call that fails, or undefined. */
export async function failureOf(agent, tool = 'read', args = {}) {
  const result = await agent.call(tool, args);
  return result.isError ? textOf(result) : undefined;
}
