// The protocol's Streamable HTTP transport.
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Channel, type Listener, SessionExpired } from './channel.js';
import { readEvents, type StreamState } from './event-stream.js';
import { isRefusedLogin, notMcp } from './failures.js';
import type { HttpResponse } from './http-client.js';
import { EVENTS, HttpExchange, hasType, JSON_TYPE } from './http-exchange.js';
import type { HostedLaunch } from './launch.js';
import { modernHeaders } from './param-headers.js';
import { isAnswer, type Message, objectIn } from './protocol.js';
import { atMost, ignore, LONGEST_DELAY_MS } from './waiting.js';

const END_SESSION_MS = 1000;
const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 30_000;
/** How often in a row the stream of one request may fail to reopen. */
const RESUME_TRIES = 2;
/** 409 is the answer of a server that has yet to notice that the last stream dropped. */
const PASSING_STATUSES = [408, 409, 429, 500, 502, 503, 504];

export class HttpChannel implements Channel {
  readonly hasPerRequestStream = true;
  readonly #exchange: HttpExchange;
  readonly #closer = new AbortController();
  #session: Record<string, string> = {};

  constructor(
    private readonly launch: HostedLaunch,
    private readonly listener: Listener,
  ) {
    this.#exchange = new HttpExchange(launch, listener);
    setMaxListeners(0, this.#closer.signal);
  }

  async start(): Promise<void> {}

  setProtocolVersion(version: string): void {
    this.#exchange.headers['mcp-protocol-version'] = version;
  }

  async send(message: Message, options: Parameters<Channel['send']>[1] = {}): Promise<void> {
    const exchange = this.#exchange;
    const { id, method, params } = objectIn(message);
    const isRequest = id !== undefined && !isAnswer(message);
    const headers = {
      ...options.headers,
      ...(method === 'initialize' ? {} : this.#session),
      ...(isRequest && modernHeaders(String(method), objectIn(params))),
      accept: `${JSON_TYPE}, ${EVENTS}`,
    };
    const response = await exchange.post(exchange.url, message, { headers, signal: options.requestSignal });
    const session = response.headers['mcp-session-id'];
    if (method === 'initialize') this.#session = session ? { 'mcp-session-id': String(session) } : {};

    if (!isRequest || response.status === 202) {
      response.body.on('error', ignore).resume();
      if (method === 'notifications/initialized') this.#listenForNotices().catch(ignore);
    } else if (hasType(response, EVENTS)) {
      this.#followAnswer(response, options.requestSignal).catch(ignore).finally(options.onRequestStreamEnd);
    } else if (!hasType(response, JSON_TYPE)) {
      response.body.destroy();
      throw notMcp(this.launch, `its answer has the content type ${response.headers['content-type'] ?? 'none'}.`);
    } else if (!(await exchange.deliver(response))) {
      throw notMcp(this.launch, 'its answer is not JSON-RPC.');
    }
  }

  backlog(): Promise<void> | undefined {
    return this.#exchange.client.backlog();
  }

  async close(): Promise<void> {
    const exchange = this.#exchange;
    this.#closer.abort();
    if (this.#session['mcp-session-id']) {
      await atMost(END_SESSION_MS, exchange.send(exchange.url, { method: 'DELETE', headers: this.#session }));
    }
    exchange.client.close();
  }

  /** Reads the stream of one request, and resumes it for as long as the server lets us. The request is never sent again. */
  async #followAnswer(first: HttpResponse, signal: AbortSignal | undefined): Promise<void> {
    const state: StreamState = {};
    await readEvents(this.launch, this.listener, first.body, state);
    for (let failures = 0; !state.hasAnswered && state.lastId && failures < RESUME_TRIES && !signal?.aborted; ) {
      await this.#pause(state.retryMs ?? FIRST_RETRY_MS);
      const response = await this.#open(state, signal).catch(ignore);
      failures = response && (await this.#readIfStream(response, state)) ? 0 : failures + 1;
    }
  }

  /** The stream that belongs to no request is reopened for as long as the server is unreachable or busy. */
  async #listenForNotices(): Promise<void> {
    const state: StreamState = {};
    for (let waitMs = FIRST_RETRY_MS; ; ) {
      const response = await this.#open(state).catch((error) => {
        if (isRefusedLogin(error) || error instanceof SessionExpired) throw error;
      });
      if (response && (await this.#readIfStream(response, state))) {
        waitMs = FIRST_RETRY_MS;
        await this.#pause(state.retryMs ?? waitMs);
        continue;
      }
      if (response && !PASSING_STATUSES.includes(response.status)) {
        if (!state.lastId) return;
        // The server may no longer have that event.
        state.lastId = undefined;
      }
      await this.#pause(waitMs);
      waitMs = Math.min(2 * waitMs, LONGEST_RETRY_MS);
    }
  }

  #open({ lastId }: StreamState, signal?: AbortSignal): Promise<HttpResponse> {
    const headers = { ...this.#session, accept: EVENTS, ...(lastId && { 'last-event-id': lastId }) };
    return this.#exchange.send(this.#exchange.url, { method: 'GET', headers, signal });
  }

  async #readIfStream(response: HttpResponse, state: StreamState): Promise<boolean> {
    const isStream = response.status === 200 && hasType(response, EVENTS);
    if (isStream) await readEvents(this.launch, this.listener, response.body, state);
    else response.body.destroy();
    return isStream;
  }

  /** Rejects once the channel is closed. */
  #pause(ms: number): Promise<void> {
    return sleep(Math.min(ms, LONGEST_DELAY_MS), undefined, { signal: this.#closer.signal });
  }
}
