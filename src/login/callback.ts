// Where the browser comes back to: a listener on loopback, or a person who pastes the address.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { ignore } from '../connection/waiting.js';
import { Failure, systemCode } from '../model/errors.js';
import { describeSystemError } from '../system/files.js';

/** Claude Code uses the same address, so a client that is registered for it serves here too. */
const PATH = '/callback';
const PAGE_HEADERS = {
  'content-type': 'text/plain; charset=utf-8',
  'cache-control': 'no-store',
  'x-content-type-options': 'nosniff',
  connection: 'close',
};

export class Callback {
  readonly state = randomBytes(32).toString('base64url');
  /** The query of the first redirect that carries our `state`. */
  readonly answer: Promise<URLSearchParams>;
  readonly #servers: http.Server[] = [];
  #settle: (query: URLSearchParams) => void = ignore;
  url = '';

  constructor() {
    this.answer = new Promise((resolve) => {
      this.#settle = resolve;
    });
  }

  /** A browser may take `localhost` for either address, so another program must have neither. */
  async listen(wanted?: number): Promise<void> {
    try {
      const port = await this.#listenOn('127.0.0.1', wanted ?? 0);
      await this.#listenOn('::1', port).catch((error) => {
        // Any other error means that there is no IPv6.
        if (systemCode(error) === 'EADDRINUSE') throw error;
      });
      this.url = `http://localhost:${port}${PATH}`;
    } catch (error) {
      throw new Failure(
        'LOGIN_FAILED',
        `Cannot wait for the browser on ${wanted ? `port ${wanted}` : 'loopback'}: ${describeSystemError(error)}.`,
        wanted ? 'End the program that uses it, or give another --callback-port that the client allows.' : 'Try again.',
      );
    }
  }

  /** Returns false for an address that does not belong to this login. Any web page can send one, so it ends nothing. */
  take(address: string): boolean {
    const query = new URLSearchParams(/\?([^#\s'"]*)/.exec(address)?.[1]);
    const isAnswer = query.get('state') === this.state && (query.has('code') || query.has('error'));
    if (isAnswer) this.#settle(query);
    return isAnswer;
  }

  close(): void {
    for (const server of this.#servers) server.close().closeAllConnections();
  }

  async #listenOn(host: string, port: number): Promise<number> {
    const server = http.createServer(({ url = '' }, response) => {
      const isOurs = url.startsWith(`${PATH}?`) && this.take(url);
      const text = isOurs
        ? 'agents-pack has the answer. Close this tab, and go back to the terminal.'
        : 'This is not the login that agents-pack is waiting for.';
      response.writeHead(isOurs ? 200 : 400, PAGE_HEADERS).end(`${text}\n`);
    });
    await once(server.listen(port, host), 'listening');
    this.#servers.push(server);
    return (server.address() as AddressInfo).port;
  }
}
