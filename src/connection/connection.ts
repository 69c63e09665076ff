import type { Era, Tool } from '../model/catalogue.js';
import { Failure, messageOf } from '../model/errors.js';
import { type JsonObject, mapValues } from '../model/json.js';
import type { Surroundings } from '../model/last-run.js';
import type { Backlog, Channel } from './channel.js';
import type { Client } from './client.js';
import { createChannel } from './create-channel.js';
import type { EraAdapter, Greeting } from './era.js';
import { cancelled, notMcp, timedOut, toolFailed, unreachable } from './failures.js';
import { handshake } from './handshake.js';
import { answerAlone, supplyingInput } from './input.js';
import { type Launch, START } from './launch.js';
import { listSide, listTools } from './lists.js';
import { LiveCatalogue } from './live-catalogue.js';
import { paramHeaders } from './param-headers.js';
import { BrokenStream, Peer } from './peer.js';
import { type Ask, type Request, RpcError, SIDE_LISTS } from './protocol.js';
import { listScrubber, scrubError, scrubNotification, scrubRelayed, scrubResult } from './scrub-messages.js';
import { ignore, within } from './waiting.js';

/** A server that has been started or reached. Whatever goes wrong with the server itself is a `Failure`. */
export interface Connection {
  readonly greeting: Greeting;
  /** Aborts when the connection closes, for whatever reason. */
  readonly closed: AbortSignal;
  /** Known once it has closed: whether a command went on after the end of its input. */
  readonly outlivedInput: boolean;
  /** Lists what needs no approval, scrubbed so that it may be stored. `isWhole` is false when a list failed or was late. */
  surroundings(): Promise<{ surroundings: Surroundings; isWhole: boolean }>;
  /** Lists what an approval covers: the tools and the instructions. */
  catalogue(): Promise<LiveCatalogue>;
  /** Waits as long as the tool takes, and scrubs its result. A result with `isError` is returned, not thrown. */
  callTool(name: string, args: JsonObject): Promise<JsonObject>;
  /** Relays a request of either era. Scrubs errors, and the credentials in a result. May throw an `RpcError`. */
  request: Ask;
  notify(notification: Request): void;
  backlog: Backlog;
  /** Resolves when nothing is left running. Pending requests fail with the reason. */
  close(reason?: Failure): Promise<void>;
}

/** Handles the requests, notifications and log lines that a server sends. */
export interface ServerEvents {
  answer: Ask;
  notice(notification: Request): void;
  log(line: string): void;
  backlog: Backlog;
  /** The connection is closing, for whatever reason. */
  end(reason: Failure): void;
}

export interface ConnectOptions {
  client: Client;
  /** Closes the connection, at any time in its life. */
  signal?: AbortSignal;
  /** The era in which the server was recorded. Its tools may look different in the other. */
  era?: Era;
  events?: ServerEvents;
  /** Gives a command only a moment to exit. For one that never does so by itself, and that was asked to change nothing. */
  stopsBriefly?: boolean;
}

/** For each launch, the brief stops that may still be under way. */
const stopping = new WeakMap<Launch, Promise<unknown>>();

export async function whenStopped(launch: Launch): Promise<void> {
  await stopping.get(launch);
}

/**
 * Connects, does the work, and closes. A brief stop goes on beside what follows, and keeps us alive until it is over.
 * Only the next start waits for it, since two copies may fight over a port or a file.
 */
export async function withConnection<T>(
  launch: Launch,
  options: ConnectOptions,
  work: (connection: Connection) => Promise<T>,
): Promise<T> {
  await whenStopped(launch);
  const connection = await connect(launch, options);
  try {
    return await work(connection);
  } finally {
    if (options.stopsBriefly) stopping.set(launch, Promise.all([stopping.get(launch), connection.close()]));
    else await connection.close();
  }
}

export async function connect(launch: Launch, options: ConnectOptions): Promise<Connection> {
  const connection = new ServerConnection(launch, options);
  await connection.open();
  return connection;
}

const UNATTENDED: ServerEvents = {
  answer: answerAlone,
  notice: ignore,
  log: ignore,
  backlog: () => undefined,
  end: ignore,
};

class ServerConnection implements Connection {
  readonly #events: ServerEvents;
  readonly #peer: Peer;
  readonly #closer = new AbortController();
  readonly #abort = (): void => void this.close();
  #channel?: Channel;
  // Set by `open`, which `connect` awaits before it returns the connection.
  #adapter!: EraAdapter;
  #tools: Tool[] = [];
  #closing?: Promise<void>;
  #interruptOpening: (reason: Failure) => void = ignore;

  constructor(
    private readonly launch: Launch,
    private readonly options: ConnectOptions,
  ) {
    this.#events = options.events ?? UNATTENDED;
    this.#peer = new Peer(async (message, sending) => this.#channel?.send(message, sending), {
      answer: (request) => this.#events.answer(request),
      notice: (notification) => this.#events.notice(scrubNotification(launch, notification)),
    });
  }

  async open(): Promise<void> {
    const interrupted = new Promise<never>((_, reject) => {
      this.#interruptOpening = reject;
    });
    const greeted = this.#withTimeout(Promise.race([this.#handshake(), interrupted]));
    // A handshake that succeeds says little, since many servers ask for a login only after it.
    this.#adapter = await this.#closeOnError(greeted.catch((error) => this.#noting(START, Promise.reject(error))));
    if (this.options.events) this.#adapter.listen(this.closed);
  }

  get greeting(): Greeting {
    return this.#adapter.greeting;
  }

  get outlivedInput(): boolean {
    return this.#channel?.outlivedInput ?? false;
  }

  get closed(): AbortSignal {
    return this.#closer.signal;
  }

  async surroundings(): Promise<{ surroundings: Surroundings; isWhole: boolean }> {
    const { launch } = this;
    const { serverInfo, capabilities } = this.greeting;
    const listed = await Promise.all(SIDE_LISTS.map((list) => listSide(launch, this.#adapter, list)));
    const [prompts = [], resources = [], resourceTemplates = []] = listed.map(({ items }) => items);
    const lists = { capabilities, prompts, resources, resourceTemplates };
    const scrub = listScrubber(launch, lists);
    // No agent sends the server's name back, so it is scrubbed like a description.
    const surroundings = { serverInfo: mapValues(serverInfo, (value) => scrub(value)), ...scrub(lists) };
    return { surroundings, isWhole: listed.every(({ isWhole }) => isWhole) };
  }

  async catalogue(): Promise<LiveCatalogue> {
    const listing = Promise.all([listTools(this.launch, this.#adapter), this.#adapter.instructions()]);
    const [tools, instructions] = await this.#noting(START, this.#withTimeout(listing));
    this.#tools = tools;
    return new LiveCatalogue(this.launch, { instructions, tools });
  }

  async callTool(name: string, args: JsonObject): Promise<JsonObject> {
    const call = { method: 'tools/call', params: { name, arguments: args } };
    try {
      return scrubResult(this.launch, await supplyingInput(call, (request) => this.#send(request), answerAlone));
    } catch (error) {
      throw error instanceof RpcError ? toolFailed(this.launch, name, `${error.message} (${error.body.code})`) : error;
    }
  }

  async request(request: Request): Promise<JsonObject> {
    try {
      return scrubRelayed(this.launch, await this.#send(request));
    } catch (error) {
      throw error instanceof RpcError ? new RpcError(scrubError(this.launch, error.body)) : error;
    }
  }

  notify(notification: Request): void {
    this.#adapter.notify(notification);
  }

  backlog(): Promise<void> | undefined {
    return this.#channel?.backlog?.();
  }

  close(reason: Failure = cancelled(this.launch)): Promise<void> {
    if (this.#closing) return this.#closing;
    // Deferred, since a channel may report its own end while it closes.
    this.#closing = Promise.resolve().then(() => this.#channel?.close(this.options.stopsBriefly));
    this.options.signal?.removeEventListener('abort', this.#abort);
    this.#closer.abort();
    this.#interruptOpening(reason);
    this.#peer.end(reason);
    this.#events.end(reason);
    return this.#closing;
  }

  async #handshake(): Promise<EraAdapter> {
    const { launch, options } = this;
    this.#channel = await createChannel(launch, {
      receive: (message) => this.#peer.receive(message),
      end: (reason) => void this.close(reason),
      log: (line) => this.#events.log(line),
      backlog: () => this.#events.backlog(),
    });
    if (options.signal?.aborted || this.#closing) throw cancelled(launch);
    options.signal?.addEventListener('abort', this.#abort);
    await this.#channel.start();
    return handshake(launch, this.#peer, this.#channel, options.client, options.era);
  }

  async #send(request: Request): Promise<JsonObject> {
    try {
      const { method, params } = request;
      return await this.#noting(`${method} ${params.name}`, this.#adapter.request(request, this.#headersFor(request)));
    } catch (error) {
      throw error instanceof BrokenStream ? this.#explain(error) : error;
    }
  }

  /** Tells the login how a request ends. */
  #noting<T>(request: string, work: Promise<T>): Promise<T> {
    const login = this.launch.transport === 'stdio' ? undefined : this.launch.login;
    if (!login) return work;
    return work.then(
      async (result) => {
        await login.note(request);
        return result;
      },
      async (error) => {
        await login.note(request, error);
        throw error;
      },
    );
  }

  #headersFor({ method, params }: Request): Record<string, string> | undefined {
    if (method !== 'tools/call' || !this.#channel?.hasPerRequestStream) return undefined;
    const tool = this.#tools.find(({ name }) => name === params.name);
    return Object.fromEntries(paramHeaders(tool?.inputSchema, params.arguments));
  }

  #withTimeout<T>(work: Promise<T>): Promise<T> {
    const explained = work.catch((error) => Promise.reject(this.#explain(error)));
    return within(this.launch.timeoutMs, explained, () => {
      throw this.#channel?.explainSilence?.() ?? timedOut(this.launch);
    });
  }

  async #closeOnError<T>(work: Promise<T>): Promise<T> {
    try {
      return await work;
    } catch (error) {
      await this.close(this.#explain(error));
      throw error;
    }
  }

  #explain(error: unknown): Failure {
    if (error instanceof Failure) return error;
    if (error instanceof BrokenStream) return unreachable(this.launch, 'its response ended without an answer.');
    if (!(error instanceof RpcError)) return notMcp(this.launch, messageOf(error));
    // A server that completed the handshake does speak MCP, so its error is not reported as NOT_MCP.
    return (this.#adapter ? unreachable : notMcp)(this.launch, `it refused with "${error.message}"`);
  }
}
