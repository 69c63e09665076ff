import { version } from '../../package.json';
import type { Recording } from '../model/catalogue.js';
import type { JsonObject } from '../model/json.js';
import type { Request } from './protocol.js';

export const OUR_INFO = { name: 'agents-pack', version };

/** A server's tools depend on these, so `test` and the guard declare the same ones, whatever the agent can do. */
export const OUR_CAPABILITIES = { roots: { listChanged: true }, elicitation: { form: {}, url: {} } };

/** What a server says about itself in the handshake. */
export interface Greeting extends Pick<Recording, 'era' | 'protocolVersion' | 'serverInfo' | 'capabilities'> {
  instructions?: string;
}

/** Accepts requests of either protocol era, and sends them in the server's. */
export interface EraAdapter {
  greeting: Greeting;
  request(request: Request, headers?: Record<string, string>): Promise<JsonObject>;
  notify(notification: Request): void;
  /** Returns the current instructions, or those of the handshake if the era cannot ask again. */
  instructions(): Promise<string | undefined>;
  /** Asks the server to announce changes to its lists. */
  listen(): void;
}

export function instructionsIn({ instructions }: JsonObject): string | undefined {
  return typeof instructions === 'string' && instructions ? instructions : undefined;
}
