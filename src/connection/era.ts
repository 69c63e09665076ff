import { version } from '../../package.json';
import type { Recording } from '../model/catalogue.js';
import type { JsonObject } from '../model/json.js';
import type { Request } from './protocol.js';

export const OUR_INFO = { name: 'agents-pack', version };

/** A server's tools depend on these, so the probe and the guard declare the same ones, whatever the agent can do. */
export const OUR_CAPABILITIES = { roots: { listChanged: true }, elicitation: { form: {}, url: {} } };

/** What a server says of itself before it is asked for any list. */
export interface Greeting extends Pick<Recording, 'era' | 'protocolVersion' | 'serverInfo' | 'capabilities'> {
  instructions?: string;
}

/** Speaks to a server in its era, and takes requests of either. */
export interface EraAdapter {
  greeting: Greeting;
  request(request: Request, headers?: Record<string, string>): Promise<JsonObject>;
  notify(notification: Request): void;
  /** The instructions as they are now, where the era has a way to ask again. */
  instructions(): Promise<string | undefined>;
  /** Has the server announce changes to its lists. */
  listen(): void;
}

export function instructionsIn({ instructions }: JsonObject): string | undefined {
  return typeof instructions === 'string' && instructions ? instructions : undefined;
}
