// What both HTTP transports do with one request: stay at the server's origin, limit each message, and throw a `Failure`.
import { ordinary, stringifyJson } from '../model/exact-json.js';
import { httpClientFor } from './bearer.js';
import { type Listener, SessionExpired } from './channel.js';
import { readEvents } from './event-stream.js';
import { badStatus, messageTooLarge, needsAuth, redirectedAway, unreachable } from './failures.js';
import {
  discard,
  type HttpClient,
  type HttpRequest,
  type HttpResponse,
  MOST_REDIRECTS,
  readBody,
  redirectOf,
} from './http-client.js';
import type { HostedLaunch } from './launch.js';
import { ERROR, isAnswer, MAX_MESSAGE_BYTES, type Message, messagesIn, objectIn, RpcError } from './protocol.js';

export const EVENTS = 'text/event-stream';
export const JSON_TYPE = 'application/json';

/** What servers say with a 400, where the protocol asks for a 404. */
const UNKNOWN_SESSION =
  /\b(no valid|invalid|unknown|expired)( or \w+)? (mcp-)?session|session( id)? (not found|expired)|server not initialized/i;

export function hasType({ headers }: HttpResponse, type: string): boolean {
  return headers['content-type']?.toLowerCase().includes(type) ?? false;
}

export class HttpExchange {
  readonly client: HttpClient;
  readonly url: URL;
  /** What every request carries. Names are in lower case. */
  readonly headers: Record<string, string>;

  constructor(
    private readonly launch: HostedLaunch,
    private readonly listener: Listener,
  ) {
    this.client = httpClientFor(launch);
    this.url = new URL(launch.url);
    const given = Object.entries(launch.headers);
    this.headers = Object.fromEntries(given.map(([name, value]) => [name.toLowerCase(), value.trim()]));
  }

  /** Returns a response of any status but a redirect or a refused login. */
  async send(first: URL, request: HttpRequest): Promise<HttpResponse> {
    const accept = [this.headers.accept, request.headers.accept].filter(Boolean).join(', ');
    const headers = { ...this.headers, ...request.headers, ...(accept && { accept }) };
    for (let url = first, redirects = 0; ; redirects++) {
      const response = await this.client.send(url, { ...request, headers });
      const { status } = response;
      if (!needsAuth(status) && (status < 300 || status >= 400)) return response;
      await discard(response);
      // Whatever the method, a person should hear where a server has moved to.
      const target = redirectOf(url, { ...request, method: 'GET' }, response);
      if (target && target.origin !== this.url.origin) throw redirectedAway(this.launch, target);
      const next = redirects < MOST_REDIRECTS && redirectOf(url, request, response);
      if (!next) throw badStatus(this.launch, status);
      url = next;
    }
  }

  /** Sends a message as its exact text. Returns a successful response, or throws the server's own error. */
  async post(url: URL, message: Message, { headers, signal }: Omit<HttpRequest, 'method'>): Promise<HttpResponse> {
    const request = {
      method: 'POST',
      headers: { ...headers, 'content-type': JSON_TYPE },
      body: stringifyJson(message),
      signal,
    };
    const response = await this.send(url, request);
    if (response.status < 300) return response;
    throw this.#refusalIn(response.status, await this.#read(response), 'mcp-session-id' in headers);
  }

  /** Hands a JSON body's messages to the listener. Returns whether one of them answers a request. */
  async deliver(response: HttpResponse): Promise<boolean> {
    const messages = messagesIn(await this.#read(response));
    for (const message of messages) this.listener.receive(message);
    return messages.some((message) => isAnswer(message) && objectIn(message).id);
  }

  /** For a response that need hold nothing. Some servers put messages in it all the same. */
  async accept(response: HttpResponse): Promise<void> {
    const mayHoldAny = response.status !== 202;
    if (mayHoldAny && hasType(response, EVENTS)) void readEvents(this.launch, this.listener, response.body, {});
    else if (mayHoldAny && hasType(response, JSON_TYPE)) await this.deliver(response);
    else await discard(response);
  }

  async #read({ body }: HttpResponse): Promise<string> {
    const text = await readBody(body, MAX_MESSAGE_BYTES, this.listener.backlog).catch((error) => {
      throw unreachable(this.launch, error);
    });
    if (text !== undefined) return text;
    const failure = messageTooLarge(this.launch);
    this.listener.end(failure);
    throw failure;
  }

  /** A server may put its JSON-RPC error in the body of a failed response. */
  #refusalIn(status: number, content: string, isInSession: boolean): Error {
    const { error } = objectIn(messagesIn(content)[0]);
    const { code, message = content } = objectIn(error);
    const hasExpired =
      status === 404
        ? ordinary(code) !== ERROR.methodNotFound
        : status === 400 && UNKNOWN_SESSION.test(String(message));
    if (hasExpired && isInSession) return new SessionExpired(this.launch);
    return error ? new RpcError(objectIn(error)) : badStatus(this.launch, status);
  }
}
