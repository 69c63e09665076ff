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

/** What a server may ask of an agent, and the capability that the agent needs for it. */
const NEEDS: Record<string, string> = { 'roots/list': 'roots', 'elicitation/create': 'elicitation' };

/** The notices that a modern agent gets only by subscribing, and its filter's word for each. */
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

  /** Serves the agent until it goes, then runs `cleanUp`, which no further signal interrupts. */
  async serve(cleanUp: () => Promise<void>): Promise<void> {
    let leave: () => void = ignore;
    await new Promise<void>((resolve) => {
      leave = resolve;
      for (const signal of SIGNALS) process.on(signal, leave);
      this.#read(leave);
      // A turn later, so that what came with the end of the input is still answered from the recording.
      process.stdin.on('end', () => setImmediate(leave)).on('error', leave);
      process.stdout.on('error', leave);
      process.stderr.on('error', ignore);
    });
    this.#peer.end(new Error('The agent has gone'));
    process.stdin.destroy();
    await cleanUp();
    for (const signal of SIGNALS) process.off(signal, leave);
  }

  initialize(params: JsonObject): void {
    this.#capabilities = objectIn(params.capabilities);
  }

  /** Puts a server's request to the agent, or answers for an agent that cannot. */
  ask(request: Request): Promise<JsonObject> {
    const needed = own(NEEDS, request.method);
    return needed && this.#capabilities?.[needed] ? this.#peer.request(request) : answerAlone(request);
  }

  tell({ method, params: original }: Request): void {
    // The server stamps a notice with our subscription, which means nothing to the agent.
    const params = withoutMeta(original, [META.subscription]);
    const word = own(FILTERS, method);
    if (this.#capabilities || !word) {
      this.#peer.notify({ method, params });
      return;
    }
    for (const [id, { [word]: wanted }] of this.#subscriptions) {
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

  #read(leave: () => void): void {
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
        leave();
      },
    });
  }
}
