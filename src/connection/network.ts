import { setMaxListeners } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import type { SecureContext } from 'node:tls';
import { Failure } from '../model/errors.js';
import { mapValues } from '../model/json.js';
import { variableOf } from '../system/host.js';
import { type Authorities, allAuthorities } from './certificates.js';
import { unreachable } from './failures.js';
import type { HostedLaunch } from './launch.js';
import {
  badCertificate,
  isBadCertificate,
  isUnknownAuthority,
  proxyFailed,
  proxyRefused,
  unusableProxy,
} from './network-failures.js';
import { isSecure, type ProxySetting, proxyAddress, proxyFor } from './proxy.js';
import { ignore } from './waiting.js';

/** An unused connection is dropped before a typical server would drop it, under our next request. */
const UNUSED_MS = 4000;
/** Keeps a firewall from forgetting a silent connection, and finds a peer that has vanished. */
const TCP_PROBE_MS = 30_000;

/** What one attempt to connect needs. */
export interface Route {
  options: { agent: http.Agent; secureContext?: SecureContext };
  /** To be called with the request. It then fails when a proxy refuses it. */
  watch(request: http.ClientRequest): void;
}

/** The way to one hosted server: direct or through the environment's proxy, with the certificates that agents trust. */
export class Network {
  readonly #url: URL;
  readonly #proxy: ProxySetting | undefined;
  readonly #closer = new AbortController();
  #agent?: Promise<http.Agent>;
  #authorities?: Authorities;
  #isClosed = false;

  constructor(private readonly launch: HostedLaunch) {
    this.#url = new URL(launch.url);
    this.#proxy = proxyFor(this.#url, networkSettings());
    setMaxListeners(0, this.#closer.signal);
  }

  /**
   * Runs `attempt`, and throws a `Failure`. Loading every authority is slow, so that waits until a certificate needs
   * it. Nothing has been sent by then, which makes the second attempt safe.
   */
  async connect<T>(attempt: (route: Route) => Promise<T>): Promise<T> {
    const secureContext = this.#authorities?.context;
    this.#agent ??= this.#createAgent(secureContext);
    const options = { agent: await this.#agent, secureContext };
    try {
      if (this.#isClosed) throw new Error('the connection was closed.');
      return await attempt({ options, watch: (request) => this.#watch(request) });
    } catch (error) {
      if (secureContext || !isUnknownAuthority(error)) throw this.#explain(error);
      if (!this.#authorities) this.#agent = undefined;
      this.#authorities ??= allAuthorities(networkSettings());
      return this.connect(attempt);
    }
  }

  close(): void {
    this.#isClosed = true;
    // In this order, since the signal would raise an error on a connection that is between two requests.
    Promise.resolve(this.#agent)
      .then((agent) => agent?.destroy(), ignore)
      .finally(() => this.#closer.abort());
  }

  async #createAgent(secureContext?: SecureContext): Promise<http.Agent> {
    const proxy = this.#proxy;
    if (!proxy) return new (isSecure(this.#url) ? https : http).Agent({ keepAlive: true, timeout: UNUSED_MS });
    const address = proxyAddress(proxy);
    if (!address) throw unusableProxy(this.launch, proxy);
    // The signal ends a connection to a proxy that has not answered yet, which no request owns.
    const options = { keepAlive: true, secureContext, signal: this.#closer.signal };
    // Many proxies open no tunnel to a plain HTTP port.
    const agent =
      this.#url.protocol === 'http:'
        ? new (await import('http-proxy-agent')).HttpProxyAgent(address, options)
        : new (await import('https-proxy-agent')).HttpsProxyAgent(address, options);
    // Given to the constructor, it would also limit the wait for the proxy.
    Object.assign(agent.options, { timeout: UNUSED_MS });
    return agent;
  }

  #watch(request: http.ClientRequest): void {
    request.setSocketKeepAlive(true, TCP_PROBE_MS);
    const proxy = this.#proxy;
    if (!proxy) return;
    const refuse = (status: number): void => {
      request.emit('error', proxyRefused(this.launch, proxy, status));
      request.destroy();
    };
    // The library would pass a refused tunnel off as the server's response.
    request.on('proxyConnect', ({ statusCode = 200 }: { statusCode?: number }) => {
      if (statusCode !== 200) refuse(statusCode);
    });
    request.prependListener('response', ({ statusCode }) => {
      if (statusCode === 407) refuse(statusCode);
    });
  }

  #explain(error: unknown): Failure {
    if (error instanceof Failure) return error;
    if (isBadCertificate(error)) return badCertificate(this.launch, error, this.#authorities?.useless);
    return this.#proxy ? proxyFailed(this.launch, this.#proxy, error) : unreachable(this.launch, error);
  }
}

function networkSettings(): Record<string, string | undefined> {
  return mapValues(process.env, (_, name) => variableOf(process, name));
}
