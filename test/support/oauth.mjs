// A hosted server that wants an OAuth login.
import { once } from 'node:events';
import path from 'node:path';
import { addServer, approveTools, everythingFlags, Mock, urlFlags } from './mcp-servers.mjs';
import { repository } from './sandbox.mjs';

/**
 * A handle on servers/gateway.mjs. Its settings, all optional:
 *
 * - fixed at the start: `clients`, `withoutRegistration`, `withoutRevocation`, `metadataName` (where no client looks)
 * - of tokens: `lifetime` in seconds, `withoutRefresh`, `withoutRotation`, `beforeMs` and `afterMs` (delays around
 *   issuing one), `tokenAnswer` (a `status`, `body` and `headersToSet` in its place)
 * - laid over the real answers: `metadata`, `resourceMetadata`, `clientFields`, `tokenFields`
 * - `denial`, the reason for which the person says no; `isOpenIdOnly`; `metadataStatus`, at the server's own origin
 * - of the server: `isOpen`, `asksOnlyAtCalls`, `refusesAll`, `refusesTool`, `onlyToken`, `scopeOf` (by tool), `redirect`,
 *   `records` (each request), `tokenHeader` (with which it passes /token on to the authorization server)
 *
 * `$BEARER` in a request reaches the server as that request's token.
 */
export class OAuthServer {
  #asking = Promise.resolve();

  /** In front of the mock, or with `isReal`, of server-everything. */
  static async start(sandbox, { transport = 'http', isReal, mock: mockSettings, ...settings } = {}) {
    const mock = isReal ? undefined : await Mock.start(sandbox, { transport, ...mockSettings });
    const upstream = mock?.url ?? (await everythingFlags(sandbox, transport))[1];
    const script = path.join(repository, 'test/support/servers/gateway.mjs');
    const child = sandbox.spawn(process.execPath, [script, upstream, JSON.stringify(settings)], {
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    const [{ issuer, url }] = await once(child, 'message');
    return Object.assign(new OAuthServer(), { child, mock, issuer, url, flags: urlFlags(url, transport) });
  }

  /** Adds it as `tracker`, logs in, and approves its tools. */
  async guard(sandbox, flags = []) {
    await addServer(sandbox, 'tracker', [...this.flags, ...flags]);
    await sandbox.ok('mcp login tracker');
    await approveTools(sandbox, 'tracker');
  }

  set(set) {
    return this.#ask({ set });
  }

  /** Closes the authorization server's port, or opens it again. */
  setDown(isDown) {
    return this.#ask({ isDown });
  }

  /** Makes the authorization server forget every token of these kinds: `access_token`, `refresh_token`. */
  async end(...kinds) {
    await this.#ask({ end: (await this.events()).flatMap((event) => kinds.flatMap((kind) => event[kind] ?? [])) });
  }

  events() {
    return this.#ask({});
  }

  async refreshes() {
    return (await this.events()).filter(({ grant }) => grant === 'refresh_token');
  }

  /** Every token that it has issued. */
  async tokens() {
    return (await this.events()).flatMap(({ access_token = [], refresh_token = [] }) =>
      [access_token, refresh_token].flat(),
    );
  }

  /** Every token that it was asked to revoke. */
  async revoked() {
    return (await this.events()).flatMap(({ revoked }) => revoked ?? []);
  }

  #ask(message) {
    this.#asking = this.#asking.then(async () => {
      this.child.send(message);
      return (await once(this.child, 'message'))[0].events;
    });
    return this.#asking;
  }
}
