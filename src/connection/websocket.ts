import { WebSocket } from 'ws';
import { systemCode } from '../model/errors.js';
import type { Channel, Listener } from './channel.js';
import { badStatus, messageTooLarge, unreachable } from './failures.js';
import type { HostedLaunch } from './launch.js';
import { MAX_MESSAGE_BYTES, parseMessage } from './protocol.js';

/** The SDK has no WebSocket transport. This one sends a message in each frame, and follows no redirect. */
export function webSocketChannel(launch: HostedLaunch, listener: Listener): Channel {
  let socket: WebSocket | undefined;
  const open = (onOpen: () => void): WebSocket =>
    new WebSocket(launch.url, 'mcp', { headers: launch.headers, maxPayload: MAX_MESSAGE_BYTES })
      .on('open', onOpen)
      .on('message', (data) => {
        const message = parseMessage(String(data));
        if (message) listener.receive(message);
      })
      .on('unexpected-response', (_request, { statusCode = 0 }) => listener.end(badStatus(launch, statusCode)))
      .on('error', (error) => {
        const tooLarge = systemCode(error) === 'WS_ERR_UNSUPPORTED_MESSAGE_LENGTH';
        listener.end(tooLarge ? messageTooLarge(launch) : unreachable(launch, error));
      })
      .on('close', () => listener.end(unreachable(launch, 'it closed the connection.')));
  return {
    start: () =>
      new Promise((resolve) => {
        socket = open(resolve);
      }),
    send: async (message) => socket?.send(JSON.stringify(message)),
    close: async () => {
      // Sends a close frame, but does not wait for the reply.
      socket?.close(1000);
      socket?.terminate();
    },
  };
}
