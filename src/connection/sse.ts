// The older HTTP transport: one stream from the server, and a POST for each of our messages.
import type { Channel, Listener } from './channel.js';
import { readEvents } from './event-stream.js';
import { badStatus, notMcp, unreachable } from './failures.js';
import { EVENTS, HttpExchange, hasType } from './http-exchange.js';
import type { HostedLaunch } from './launch.js';

export function sseChannel(launch: HostedLaunch, listener: Listener): Channel {
  const exchange = new HttpExchange(launch, listener);
  let endpoint = exchange.url;
  const start = async (): Promise<void> => {
    const response = await exchange.send(exchange.url, { method: 'GET', headers: { accept: EVENTS } });
    if (response.status !== 200) throw badStatus(launch, response.status);
    if (!hasType(response, EVENTS)) throw notMcp(launch, 'its answer is not an event stream.');
    await new Promise<void>((resolve) => {
      const onEndpoint = (address: string): void => {
        const url = URL.canParse(address, launch.url) ? new URL(address, launch.url) : undefined;
        if (url?.origin === exchange.url.origin) {
          endpoint = url;
          resolve();
        } else {
          listener.end(notMcp(launch, 'it wants messages sent to another origin.'));
        }
      };
      // It is not reopened: that would be a new session, with no handshake and no check.
      void readEvents(launch, listener, response.body, { onEndpoint }).then(() =>
        listener.end(unreachable(launch, 'its event stream ended.')),
      );
    });
  };
  return {
    start,
    setProtocolVersion(version) {
      exchange.headers['mcp-protocol-version'] = version;
    },
    async send(message) {
      await exchange.accept(await exchange.post(endpoint, message, { headers: {} }));
    },
    backlog: () => exchange.client.backlog(),
    close: async () => exchange.client.close(),
  };
}
