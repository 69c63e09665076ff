import type { Definition, RemoteDefinition, StdioDefinition } from '../../src/model/definition.js';
import { attempt, Failure } from '../../src/model/errors.js';
import type { Entry, Provider } from '../../src/providers/provider.js';
import type { Host } from '../../src/system/host.js';

export const url = 'https://example.com/mcp';

export function stdio(fields: Partial<StdioDefinition> = {}): Definition {
  return { transport: 'stdio', command: 'node', args: [], env: {}, ...fields };
}

export function remote(fields: Partial<RemoteDefinition> = {}): Definition {
  return { transport: 'http', url, headers: {}, ...fields };
}

export function normalise(provider: Provider, entry: unknown): Entry {
  return provider.encode(provider.decode(entry));
}

/** The `UNSUPPORTED` failure that the work must end in. */
export function refusal(work: () => unknown): Failure {
  const result = attempt(work);
  if (!(result instanceof Failure)) throw new Error(`Not refused: ${JSON.stringify(result)}`);
  expect(result.code).toBe('UNSUPPORTED');
  return result;
}

export function hostAt(home: string, platform: NodeJS.Platform = 'linux', env: Host['env'] = {}): Host {
  return { home, platform, env, cwd: home, self: ['/node', '/run.js'] };
}
