import {
  type FetchLike,
  SdkHttpError,
  SSEClientTransport,
  SseError,
  StreamableHTTPClientTransport,
  type Transport,
} from '@modelcontextprotocol/client';
import { Failure, messageOf } from '../model/errors.js';
import type { Channel, Listener } from './channel.js';
import { badStatus, notMcp, unreachable } from './failures.js';
import { containedFetch } from './fetch.js';
import type { HostedLaunch } from './launch.js';
import { objectIn, parseObject, RpcError } from './protocol.js';
import { atMost } from './waiting.js';

const GOODBYE_MS = 1000;

export function httpChannel(launch: HostedLaunch, listener: Listener): Channel {
  const transport = new StreamableHTTPClientTransport(new URL(launch.url), {
    requestInit: { headers: launch.headers },
    fetch: containedFetch(launch, listener.end),
  });
  const close = async (): Promise<void> => {
    await atMost(GOODBYE_MS, transport.terminateSession());
    await transport.close();
  };
  return { ...channelOver(transport, launch, listener), close };
}

export function sseChannel(launch: HostedLaunch, listener: Listener): Channel {
  const fetch = containedFetch(launch, listener.end);
  // The event source would keep only the words of a failure.
  const fetchEvents: FetchLike = (url, init) =>
    fetch(url, init).catch((error) => {
      listener.end(explain(launch, error));
      throw error;
    });
  const transport = new SSEClientTransport(new URL(launch.url), {
    requestInit: { headers: launch.headers },
    eventSourceInit: { fetch: fetchEvents },
    fetch,
  });
  // Left alone it would reconnect, to a new session that had no handshake and no check. It sets the timer for that
  // just after this call, and closing must come later to clear it.
  transport.onerror = (error) => {
    if (error instanceof SseError) queueMicrotask(() => listener.end(explain(launch, error)));
  };
  return channelOver(transport, launch, listener);
}

function channelOver(transport: Transport, launch: HostedLaunch, listener: Listener): Channel {
  const fail = (error: unknown): never => {
    throw refusalIn(error) ?? explain(launch, error);
  };
  transport.onmessage = listener.receive;
  return {
    hasPerRequestStream: transport.hasPerRequestStream,
    setProtocolVersion: (version) => transport.setProtocolVersion?.(version),
    start: () => transport.start().catch(fail),
    send: (message, options) => transport.send(message, options).catch(fail),
    close: () => transport.close(),
  };
}

/** A server may put its JSON-RPC error in the body of a failed response. */
function refusalIn(error: unknown): RpcError | undefined {
  if (!(error instanceof SdkHttpError)) return undefined;
  const body = parseObject(String(error.data.text));
  return body.jsonrpc === '2.0' && body.error ? new RpcError(objectIn(body.error)) : undefined;
}

function explain(launch: HostedLaunch, error: unknown): Failure {
  if (error instanceof Failure) return error;
  if (error instanceof SdkHttpError) return badStatus(launch, error.status);
  if (error instanceof SseError && error.code === undefined) return unreachable(launch, 'its event stream ended.');
  if (error instanceof SseError && error.code !== 200) return badStatus(launch, Number(error.code));
  // The parser's own words quote a piece of the body, which may be a piece of a secret.
  const { name, cause } = error as Error;
  if (name === 'SyntaxError' || name === 'ZodError') return notMcp(launch, 'its answer is not JSON-RPC.');
  return cause ? unreachable(launch, error) : notMcp(launch, messageOf(error));
}
