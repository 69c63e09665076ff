import http from 'node:http';
import https from 'node:https';
import { pipeline, type Readable, type Transform } from 'node:stream';
import type { Backlog } from './channel.js';
import type { HostedLaunch } from './launch.js';
import { Network } from './network.js';
import { atMost, ignore } from './waiting.js';

export const MOST_REDIRECTS = 5;

const MAX_UNSENT_BYTES = 2 ** 20;
/** Each request that waits holds a connection, so even a small one counts for this much. */
const REQUEST_BYTES = 2 ** 14;
const DISCARD_BYTES = 2 ** 16;
const DISCARD_MS = 200;

/** As `fetch` sends them. Some firewalls refuse a request with no user agent. */
const DEFAULT_HEADERS = { accept: '*/*', 'accept-encoding': 'gzip', 'user-agent': 'node' };

export interface HttpRequest {
  method: string;
  headers: Record<string, string>;
  body?: string;
  signal?: AbortSignal;
  /** It only ends a session, and is not worth a new token. */
  isLast?: boolean;
}

export interface HttpResponse {
  status: number;
  headers: http.IncomingHttpHeaders;
  body: Readable;
}

/**
 * Sends requests to one hosted server, and follows no redirect. Unlike Node's `fetch`, it has no time limit, takes the
 * proxy that a WebSocket takes, and knows how much the server has yet to read.
 */
export class HttpClient {
  readonly #network: Network;
  #unsentBytes = 0;
  #behind?: Promise<void>;
  #catchUp: () => void = ignore;

  constructor(launch: HostedLaunch) {
    this.#network = new Network(launch);
  }

  /** Throws a `Failure` when there is no response. */
  async send(url: URL, { method, headers, body = '', signal }: HttpRequest): Promise<HttpResponse> {
    const markSent = this.#countUnsent(REQUEST_BYTES + body.length);
    const all = { ...DEFAULT_HEADERS, ...headers };
    const responding = this.#network.connect<http.IncomingMessage>(
      ({ options, watch }) =>
        new Promise((resolve, reject) => {
          signal?.throwIfAborted();
          const request = (url.protocol === 'https:' ? https : http).request(url, { ...options, method, headers: all });
          request.on('response', resolve).on('error', reject).on('finish', markSent);
          watch(request);
          if (signal) abortOn(signal, request);
          request.end(body || undefined);
        }),
    );
    return responseOf(await responding.finally(markSent));
  }

  backlog(): Promise<void> | undefined {
    if (this.#unsentBytes <= MAX_UNSENT_BYTES) return undefined;
    this.#behind ??= new Promise((resolve) => {
      this.#catchUp = resolve;
    });
    return this.#behind;
  }

  close(): void {
    this.#network.close();
  }

  /** Returns the function that ends the count. It may be called twice. */
  #countUnsent(bytes: number): () => void {
    let counted = bytes;
    this.#unsentBytes += counted;
    return () => {
      this.#unsentBytes -= counted;
      counted = 0;
      if (this.#unsentBytes > MAX_UNSENT_BYTES) return;
      this.#behind = undefined;
      this.#catchUp();
    };
  }
}

/** Where a response sends the same request. Undefined when it is no redirect, or a POST would have to become a GET. */
export function redirectOf(
  url: URL,
  { method }: HttpRequest,
  { status, headers: { location } }: HttpResponse,
): URL | undefined {
  const statuses = method === 'GET' ? [301, 302, 303, 307, 308] : [307, 308];
  if (!location || !statuses.includes(status) || !URL.canParse(location, url.href)) return undefined;
  const target = new URL(location, url);
  return target.username || target.password ? undefined : target;
}

/** Undefined for a body past the limit. `backlog` may hold the reading up. */
export async function readBody(body: Readable, maxBytes: number, backlog?: Backlog): Promise<string | undefined> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of body) {
    bytes += chunk.length;
    if (bytes > maxBytes) return undefined;
    chunks.push(chunk);
    await backlog?.();
  }
  return Buffer.concat(chunks).toString();
}

/** Reads a body that nobody wants, so that its connection can be used again. A long or slow one is not worth that. */
export async function discard({ body }: HttpResponse): Promise<void> {
  await atMost(DISCARD_MS, readBody(body, DISCARD_BYTES));
  body.destroy();
}

/** A signal may outlive many requests, so none may leave its listener behind. */
function abortOn(signal: AbortSignal, request: http.ClientRequest): void {
  const abort = (): void => void request.destroy();
  signal.addEventListener('abort', abort);
  request.on('close', () => signal.removeEventListener('abort', abort));
}

function responseOf(response: http.IncomingMessage): HttpResponse {
  const { headers } = response;
  const decoder = decoderFor(headers['content-encoding']?.toLowerCase() ?? '');
  return { status: response.statusCode ?? 0, headers, body: decoder ? pipeline(response, decoder, ignore) : response };
}

/** As in `fetch`, a body may be empty or lack its trailer. */
function decoderFor(encoding: string): Transform | undefined {
  if (!['gzip', 'x-gzip', 'deflate', 'br'].includes(encoding)) return undefined;
  const { constants, createBrotliDecompress, createUnzip } = process.getBuiltinModule('node:zlib');
  return encoding === 'br'
    ? createBrotliDecompress({ finishFlush: constants.BROTLI_OPERATION_FLUSH })
    : createUnzip({ finishFlush: constants.Z_SYNC_FLUSH });
}
