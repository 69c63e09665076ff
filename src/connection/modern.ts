import type { JsonObject } from '../model/json.js';
import type { Channel } from './channel.js';
import { type EraAdapter, type Greeting, instructionsIn, OUR_CAPABILITIES, OUR_INFO } from './era.js';
import type { Peer } from './peer.js';
import { META, MODERN_VERSION, objectIn, type Request, withMeta } from './protocol.js';
import { ignore } from './waiting.js';

const ENVELOPE = { [META.version]: MODERN_VERSION, [META.clientInfo]: OUR_INFO, [META.capabilities]: OUR_CAPABILITIES };
const DISCOVER = { method: 'server/discover', params: { _meta: ENVELOPE } };

export async function greetModern(peer: Peer, channel: Channel): Promise<EraAdapter> {
  const result = await peer.request(DISCOVER);
  const versions = result.supportedVersions;
  if (!Array.isArray(versions) || !versions.includes(MODERN_VERSION)) {
    throw new Error(`its protocol versions are ${JSON.stringify(versions ?? [])}.`);
  }
  return new ModernAdapter(peer, channel, {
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
  #envelope: JsonObject = ENVELOPE;

  constructor(
    private readonly peer: Peer,
    private readonly channel: Channel,
    readonly greeting: Greeting,
  ) {}

  async request(request: Request, headers?: Record<string, string>): Promise<JsonObject> {
    const { method, params } = request;
    if (method === 'logging/setLevel') this.#envelope = { ...ENVELOPE, [META.logLevel]: String(params.level) };
    else if (method === 'resources/subscribe') this.#subscribe(String(params.uri));
    else if (method === 'resources/unsubscribe') this.#unsubscribe(String(params.uri));
    else return this.#send(request, headers);
    return {};
  }

  /** Cancellation, which the peer sends, is the only notification that this era has for a server. */
  notify(): void {}

  async instructions(): Promise<string | undefined> {
    return instructionsIn(await this.peer.request(DISCOVER));
  }

  listen(): void {
    this.#listenFor({ toolsListChanged: true, promptsListChanged: true, resourcesListChanged: true });
  }

  #send(request: Request, headers?: Record<string, string>): Promise<JsonObject> {
    this.peer.announcesCancellation = !this.channel.hasPerRequestStream;
    return this.peer.request({ ...request, params: withMeta(request.params, this.#envelope) }, headers);
  }

  #listenFor(notifications: JsonObject, signal?: AbortSignal): void {
    // The answer comes only when the subscription ends.
    this.#send({ method: 'subscriptions/listen', params: { notifications }, signal }).catch(ignore);
  }

  #subscribe(uri: string): void {
    if (this.#subscriptions.has(uri)) return;
    const controller = new AbortController();
    this.#subscriptions.set(uri, controller);
    this.#listenFor({ resourceSubscriptions: [uri] }, controller.signal);
  }

  #unsubscribe(uri: string): void {
    this.#subscriptions.get(uri)?.abort();
    this.#subscriptions.delete(uri);
  }
}
