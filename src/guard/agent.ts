import type { RequestId } from '@modelcontextprotocol/server';
import { answerAlone } from '../connection/input.js';
import { readLines, writeLine } from '../connection/lines.js';
import { type Handlers, Peer } from '../connection/peer.js';
import {
  LIST_CHANGED,
  MAX_MESSAGE_BYTES,
  META,
  objectIn,
  parseMessage,
  type Request,
  withMeta,
  withoutMeta,
} from '../connection/protocol.js';
import { ignore } from '../connection/waiting.js';
import { type JsonObject, own } from '../model/json.js';
import { log } from './report.js';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** The capability that an agent needs for each request that a server may send it. */
const REQUIRED_CAPABILITIES: Record<string, string> = { 'roots/list': 'roots', 'elicitation/create': 'elicitation' };

/** The notifications that a modern agent gets only by subscribing, and the key of each in its filter. */
const FILTERS: Record<string, string> = {
  [LIST_CHANGED.tools]: 'toolsListChanged',
  [LIST_CHANGED.prompts]: 'promptsListChanged',
  [LIST_CHANGED.resources]: 'resourcesListChanged',
  'notifications/resources/updated': 'resourceSubscriptions',
};

/** The agent at the other end of standard input and output. */
export class Agent {
  readonly #peer: Peer;
  readonly #subscriptions = new Map<RequestId, JsonObject>();
  /** Known from `initialize`, so only for a legacy agent. */
  #capabilities?: JsonObject;

  constructor(handlers: Handlers) {
    this.#peer = new Peer((message) => writeLine(process.stdout, message), handlers);
  }

  /** Serves the agent until it disconnects, then runs `cleanUp`, which no further signal interrupts. */
  async serve(cleanUp: () => Promise<void>): Promise<void> {
    let disconnect: () => void = ignore;
    await new Promise<void>((resolve) => {
      disconnect = resolve;
      for (const signal of SIGNALS) process.on(signal, disconnect);
      this.#read(disconnect);
      // Deferred, so that requests that arrived just before the end are still answered from the recording.
      process.stdin.on('end', () => setImmediate(disconnect)).on('error', disconnect);
      process.stdout.on('error', disconnect);
      process.stderr.on('error', ignore);
    });
    this.#peer.end(new Error('The agent has gone'));
    process.stdin.destroy();
    await cleanUp();
    for (const signal of SIGNALS) process.off(signal, disconnect);
  }

  initialize(params: JsonObject): void {
    this.#capabilities = objectIn(params.capabilities);
  }

  /** Passes a server's request to the agent, or answers it if the agent lacks the capability. */
  ask(request: Request): Promise<JsonObject> {
    const needed = own(REQUIRED_CAPABILITIES, request.method);
    return needed && this.#capabilities?.[needed] ? this.#peer.request(request) : answerAlone(request);
  }

  tell({ method, params: original }: Request): void {
    // The server tags a notification with our subscription's id, which means nothing to the agent.
    const params = withoutMeta(original, [META.subscription]);
    const filterKey = own(FILTERS, method);
    if (this.#capabilities || !filterKey) {
      this.#peer.notify({ method, params });
      return;
    }
    for (const [id, { [filterKey]: wanted }] of this.#subscriptions) {
      const matches = Array.isArray(wanted) ? wanted.includes(String(params.uri)) : wanted === true;
      if (matches) this.#peer.notify({ method, params: withMeta(params, { [META.subscription]: id }) });
    }
  }

  /** Holds a modern agent's subscription open until it is cancelled. */
  subscribe(id: RequestId, notifications: JsonObject, signal?: AbortSignal): Promise<JsonObject> {
    signal?.throwIfAborted();
    this.#subscriptions.set(id, notifications);
    const params = withMeta({ notifications }, { [META.subscription]: id });
    this.#peer.notify({ method: 'notifications/subscriptions/acknowledged', params });
    return new Promise((resolve) => {
      signal?.addEventListener('abort', () => {
        this.#subscriptions.delete(id);
        resolve({});
      });
    });
  }

  #read(disconnect: () => void): void {
    readLines(process.stdin, {
      maxBytes: MAX_MESSAGE_BYTES,
      onLine: (line) => {
        const message = parseMessage(line);
        if (message) this.#peer.receive(message);
        else log('agents-pack: Ignored a line that is not one JSON-RPC message.');
      },
      // Its id is unknown, so only closing keeps the agent from waiting for an answer for ever.
      onOverflow: () => {
        log('agents-pack: The agent sent a message of more than 64 MiB, which is past the limit.');
        disconnect();
      },
    });
  }
}
