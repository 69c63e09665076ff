import type { Definition, ProviderId, Scope } from '../model/definition.js';
import { attempt, Failure } from '../model/errors.js';
import type { Discovered, DiscoverResult } from '../model/results.js';
import { describeSecret, findSecrets, redactForeign, redactText } from '../model/secrets.js';
import type { Subject } from '../model/steps.js';
import { distinctSites, inspect } from './inspect.js';
import { malformedFiles } from './status.js';
import { parseAgents } from './targets.js';
import { entryAt, type Site, type Workspace } from './workspace.js';

/** An entry that is not as we wrote it, read as a definition. */
export interface Source {
  name: string;
  site: Site;
  entry: unknown;
  state: 'unmanaged' | 'drifted';
  definition: Definition | Failure;
}

/** The unmanaged and the hand-edited entries of one name. `first` speaks for a file that it shares. */
export function sourcesOf(ws: Workspace, { name, scope }: Subject, first?: ProviderId): Source[] {
  const sites = distinctSites([...ws.sites(scope, first ? [first] : []), ...ws.sites(scope)]);
  return sites.flatMap((site) => {
    const entry = entryAt(site, name);
    const state = entry === undefined ? undefined : inspect(ws, site, name).state;
    if (state !== 'unmanaged' && state !== 'drifted') return [];
    return [{ name, site, entry, state, definition: attempt(() => site.provider.decode(entry)) }];
  });
}

export function unmanagedIn(ws: Workspace, scope: Scope): Source[] {
  const names = new Set(ws.sites(scope).flatMap(({ entries }) => Object.keys(entries)));
  return [...names]
    .sort()
    .flatMap((name) => sourcesOf(ws, { name, scope }).filter(({ state }) => state === 'unmanaged'));
}

export function discover(ws: Workspace, options: { scope?: Scope; agents?: string }): DiscoverResult {
  const scopes = ws.scopes(options.scope);
  const ids = options.agents === undefined ? undefined : parseAgents(ws, options.agents);
  const sites = scopes.flatMap((scope) => ws.sites(scope, ids));
  const sources = scopes
    .flatMap((scope) => unmanagedIn(ws, scope))
    .filter(({ site }) => sites.some(({ key }) => key === site.key));
  return { servers: sources.map(describe), malformed: malformedFiles(sites) };
}

function describe({ name, site, entry, definition }: Source): Discovered {
  const origin = { name: redactText(name), scope: site.scope, provider: site.provider.id, path: site.path };
  if (definition instanceof Failure) {
    return { ...origin, secrets: findSecrets(entry).map(describeSecret), problem: definition.message };
  }
  return {
    ...origin,
    definition: { ...redactForeign(definition) },
    secrets: findSecrets(definition).map(describeSecret),
  };
}
