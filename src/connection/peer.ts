import type { RequestId, Transport } from '@modelcontextprotocol/client';
import { messageOf } from '../model/errors.js';
import type { JsonObject } from '../model/json.js';
import { redactText } from '../model/secrets.js';
import { ERROR, type Message, objectIn, type Request, RpcError } from './protocol.js';
import { ignore } from './waiting.js';

const CANCELLED = 'notifications/cancelled';

export interface Handlers {
  answer(request: Request, id: RequestId): Promise<JsonObject>;
  notice(notification: Request): void;
}

interface Pending {
  resolve(result: JsonObject): void;
  reject(error: unknown): void;
}

/**
 * One end of a JSON-RPC conversation, with an agent or with a server. The SDK's Client and Server reshape what passes
 * through them, and drop unknown fields; this pairs answers with requests and leaves their content alone.
 */
export class Peer {
  /** Modern HTTP cancels a request by closing its stream, and has no notification for it. */
  announcesCancellation = true;
  readonly #sent = new Map<RequestId, Pending>();
  readonly #received = new Map<RequestId, AbortController>();
  #lastId = 0;
  #ended?: Error;

  constructor(
    private readonly send: Transport['send'],
    private readonly handlers: Handlers,
  ) {}

  /** Never retries. An error response is thrown as an `RpcError`. */
  async request({ method, params, signal }: Request, headers?: Record<string, string>): Promise<JsonObject> {
    if (this.#ended) throw this.#ended;
    signal?.throwIfAborted();
    const id = ++this.#lastId;
    const cancel = (): void => {
      const reason = typeof signal?.reason === 'string' ? { reason: signal.reason } : undefined;
      if (this.announcesCancellation) this.notify({ method: CANCELLED, params: { requestId: id, ...reason } });
      this.#sent.get(id)?.reject(signal?.reason);
    };
    signal?.addEventListener('abort', cancel);
    try {
      return await new Promise((resolve, reject) => {
        this.#sent.set(id, { resolve, reject });
        const onRequestStreamEnd = (): void => {
          if (this.#sent.has(id)) reject(new BrokenStream());
        };
        const options = { headers, requestSignal: signal, onRequestStreamEnd };
        this.send({ jsonrpc: '2.0', id, method, params }, options).catch(reject);
      });
    } finally {
      this.#sent.delete(id);
      signal?.removeEventListener('abort', cancel);
    }
  }

  /** Nothing answers a notification, so nothing waits for it. */
  notify({ method, params }: Request): void {
    if (!this.#ended) this.send({ jsonrpc: '2.0', method, params }).catch(ignore);
  }

  receive(message: Message): void {
    if (this.#ended) return;
    if ('method' in message) {
      const request = { method: String(message.method), params: objectIn(message.params) };
      if ('id' in message) this.#answer(request, message.id).catch(ignore);
      else if (request.method === CANCELLED) this.#cancel(request.params);
      else this.handlers.notice(request);
      return;
    }
    // Some servers give a number back as text.
    const pending = this.#sent.get(Number(message.id));
    if ('error' in message && message.error) pending?.reject(new RpcError(objectIn(message.error)));
    else if ('result' in message) pending?.resolve(objectIn(message.result));
  }

  /** Rejects the requests that we sent, and aborts those that we received. */
  end(reason: Error): void {
    this.#ended ??= reason;
    for (const pending of this.#sent.values()) pending.reject(this.#ended);
    for (const controller of this.#received.values()) controller.abort();
  }

  #cancel({ requestId, reason }: JsonObject): void {
    this.#received.get(requestId as RequestId)?.abort(reason);
  }

  async #answer(request: Request, id: RequestId): Promise<void> {
    const controller = new AbortController();
    const { signal } = controller;
    this.#received.set(id, controller);
    try {
      const result = await this.handlers.answer({ ...request, signal }, id);
      if (!signal.aborted) await this.send({ jsonrpc: '2.0', id, result });
    } catch (thrown) {
      const error =
        thrown instanceof RpcError ? thrown.body : { code: ERROR.internal, message: redactText(messageOf(thrown)) };
      if (!signal.aborted) await this.send({ jsonrpc: '2.0', id, error } as Message);
    } finally {
      this.#received.delete(id);
    }
  }
}

/** The HTTP response that should have held an answer ended without one. */
export class BrokenStream extends Error {}
