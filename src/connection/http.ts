// The protocol's Streamable HTTP transport.
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Failure, onlyFailure } from '../model/errors.js';
import { type Channel, type Listener, SessionExpired } from './channel.js';
import { readEvents, type StreamState } from './event-stream.js';
import { isOutage, isRefusedLogin, notMcp } from './failures.js';
import { discard, type HttpResponse } from './http-client.js';
import { EVENTS, HttpExchange, hasType, JSON_TYPE } from './http-exchange.js';
import type { HostedLaunch } from './launch.js';
import { modernHeaders } from './param-headers.js';
import { isAnswer, type Message, objectIn } from './protocol.js';
import { atMost, ignore, LONGEST_DELAY_MS } from './waiting.js';

const END_SESSION_MS = 1000;
const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 30_000;
/** How often in a row a stream may be refused. For that of one request, being unreachable counts too. */
const RESUME_TRIES = 2;
/** Even `retry: 0` waits this long, and twice as long after each stream that brings nothing. */
const SHORTEST_RETRY_MS = 20;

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
      await exchange.accept(response);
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
      await atMost(
        END_SESSION_MS,
        exchange.send(exchange.url, { method: 'DELETE', headers: this.#session, isLast: true }),
      );
    }
    exchange.client.close();
  }

  /** Reads the stream of one request, and resumes it for as long as the server lets us. The request is never sent again. */
  async #followAnswer(first: HttpResponse, signal: AbortSignal | undefined): Promise<void> {
    const state: StreamState = {};
    await readEvents(this.launch, this.listener, first.body, state);
    state.stopsAtAnswer = true;
    for (let failures = 0; !state.hasAnswered && state.lastId && failures < RESUME_TRIES && !signal?.aborted; ) {
      await this.#pause(retryDelay(state) * 2 ** failures);
      const response = await this.#open(state, signal).catch(ignore);
      failures = response && (await this.#readIfStream(response, state)) ? 0 : failures + 1;
    }
  }

  /** The stream that belongs to no request is reopened for as long as the server is unreachable or busy. */
  async #listenForNotices(): Promise<void> {
    const state: StreamState = {};
    // A server that refuses it at the start has no such stream.
    let refusalsLeft = 1;
    for (let waitMs = FIRST_RETRY_MS; ; ) {
      const outcome = await this.#open(state).catch(onlyFailure);
      if (outcome instanceof SessionExpired) return;
      if (!(outcome instanceof Failure) && (await this.#readIfStream(outcome, state))) {
        [waitMs, refusalsLeft] = [FIRST_RETRY_MS, RESUME_TRIES];
        await this.#pause(retryDelay(state));
        continue;
      }
      if (outcome instanceof Failure ? isRefusedLogin(outcome) : !mayPass(outcome.status)) {
        // The server may no longer have that event.
        if (state.lastId) state.lastId = undefined;
        else if (--refusalsLeft === 0) return;
      }
      await this.#pause(waitMs);
      waitMs = Math.min(2 * waitMs, LONGEST_RETRY_MS);
    }
  }

  #open({ lastId }: StreamState, signal?: AbortSignal): Promise<HttpResponse> {
    // Node sends a header as Latin-1, and an id is to go as UTF-8.
    const position = lastId && { 'last-event-id': Buffer.from(lastId).toString('latin1') };
    const headers = { ...this.#session, accept: EVENTS, ...position };
    return this.#exchange.send(this.#exchange.url, { method: 'GET', headers, signal });
  }

  async #readIfStream(response: HttpResponse, state: StreamState): Promise<boolean> {
    const isStream = response.status === 200 && hasType(response, EVENTS);
    if (isStream) await readEvents(this.launch, this.listener, response.body, state);
    else await discard(response);
    return isStream;
  }

  /** Rejects once the channel is closed. */
  #pause(ms: number): Promise<void> {
    return sleep(Math.min(ms, LONGEST_DELAY_MS), undefined, { signal: this.#closer.signal });
  }
}

function retryDelay({ retryMs = FIRST_RETRY_MS, emptyRuns = 0 }: StreamState): number {
  return Math.max(retryMs, Math.min(SHORTEST_RETRY_MS * 2 ** emptyRuns, FIRST_RETRY_MS));
}

/** 409 is the answer of a server that has yet to notice that the last stream dropped. */
function mayPass(status: number): boolean {
  return status === 409 || isOutage(status);
}
