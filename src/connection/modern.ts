import type { JsonObject } from '../model/json.js';
import type { Channel } from './channel.js';
import type { Client } from './client.js';
import { type EraAdapter, type Greeting, instructionsIn } from './era.js';
import { isRefusedLogin } from './failures.js';
import type { Peer } from './peer.js';
import { META, MODERN_VERSION, objectIn, type Request, RpcError, withMeta } from './protocol.js';

const FIRST_REOPEN_MS = 250;
const LAST_REOPEN_MS = 30_000;

export async function greetModern(peer: Peer, channel: Channel, { info, capabilities }: Client): Promise<EraAdapter> {
  const envelope = { [META.version]: MODERN_VERSION, [META.clientInfo]: info, [META.capabilities]: capabilities };
  const result = await peer.request({ method: 'server/discover', params: { _meta: envelope } });
  const versions = result.supportedVersions;
  if (!Array.isArray(versions) || !versions.includes(MODERN_VERSION)) {
    throw new Error(`its protocol versions are ${JSON.stringify(versions ?? [])}.`);
  }
  return new ModernAdapter(peer, channel, envelope, {
    era: 'modern',
    protocolVersion: MODERN_VERSION,
    serverInfo: objectIn(objectIn(result._meta)[META.serverInfo]),
    capabilities: objectIn(result.capabilities),
    instructions: instructionsIn(result),
  });
}

/** A modern server has no session, so this keeps a legacy agent's log level and subscriptions for it. */
class ModernAdapter implements EraAdapter {
  readonly #subscriptions = new Map<string, AbortController>();
  #closed?: AbortSignal;

  constructor(
    private readonly peer: Peer,
    private readonly channel: Channel,
    private envelope: JsonObject,
    readonly greeting: Greeting,
  ) {}

  async request(request: Request, headers?: Record<string, string>): Promise<JsonObject> {
    const { method, params } = request;
    if (method === 'logging/setLevel') this.envelope = { ...this.envelope, [META.logLevel]: String(params.level) };
    else if (method === 'resources/subscribe') this.#subscribe(String(params.uri));
    else if (method === 'resources/unsubscribe') this.#unsubscribe(String(params.uri));
    else return this.#send(request, headers);
    return {};
  }

  /** Cancellation, which the peer sends, is the only notification that this era has for a server. */
  notify(): void {}

  async instructions(): Promise<string | undefined> {
    return instructionsIn(await this.#send({ method: 'server/discover', params: {} }));
  }

  listen(closed: AbortSignal): void {
    this.#closed = closed;
    void this.#listenFor({ toolsListChanged: true, promptsListChanged: true, resourcesListChanged: true });
  }

  #send(request: Request, headers?: Record<string, string>): Promise<JsonObject> {
    this.peer.announcesCancellation = !this.channel.hasPerRequestStream;
    return this.peer.request({ ...request, params: withMeta(request.params, this.envelope) }, headers);
  }

  /** The answer comes only when the subscription ends. It is then opened again, unless the server refused it. */
  async #listenFor(notifications: JsonObject, signal?: AbortSignal): Promise<void> {
    let delayMs = FIRST_REOPEN_MS;
    while (!signal?.aborted && !this.#closed?.aborted) {
      const opened = performance.now();
      const outcome = await this.#send({ method: 'subscriptions/listen', params: { notifications }, signal }).catch(
        (error: unknown) => error,
      );
      if (outcome instanceof RpcError || isRefusedLogin(outcome)) return;
      if (performance.now() - opened > delayMs) delayMs = FIRST_REOPEN_MS;
      await new Promise((resolve) => setTimeout(resolve, delayMs).unref());
      delayMs = Math.min(2 * delayMs, LAST_REOPEN_MS);
    }
  }

  #subscribe(uri: string): void {
    if (this.#subscriptions.has(uri)) return;
    const controller = new AbortController();
    this.#subscriptions.set(uri, controller);
    void this.#listenFor({ resourceSubscriptions: [uri] }, controller.signal);
  }

  #unsubscribe(uri: string): void {
    this.#subscriptions.get(uri)?.abort();
    this.#subscriptions.delete(uri);
  }
}
