import type { Definition, ProviderId, Scope } from '../model/definition.js';
import { attempt, type Failure } from '../model/errors.js';
import type { Subject } from '../model/steps.js';
import { inspect } from './inspect.js';
import type { ConfigSection } from './section.js';
import { distinctSections, entryAt } from './section.js';
import type { Workspace } from './workspace.js';

/** An entry that is not as we wrote it, read as a definition. */
export interface FoundEntry {
  name: string;
  section: ConfigSection;
  entry: unknown;
  state: 'unmanaged' | 'drifted';
  definition: Definition | Failure;
}

/** The unmanaged and the hand-edited entries of one name. `first` speaks for a file that it shares. */
export function foundEntries(ws: Workspace, { name, scope }: Subject, first?: ProviderId): FoundEntry[] {
  const sections = distinctSections([...ws.sections(scope, first ? [first] : []), ...ws.sections(scope)]);
  return sections.flatMap((section) => {
    const entry = entryAt(section, name);
    const state = entry === undefined ? undefined : inspect(ws, section, name).state;
    if (state !== 'unmanaged' && state !== 'drifted') return [];
    return [{ name, section, entry, state, definition: attempt(() => section.provider.decode(entry)) }];
  });
}

export function unmanagedIn(ws: Workspace, scope: Scope): FoundEntry[] {
  const names = new Set(ws.sections(scope).flatMap(({ entries }) => Object.keys(entries)));
  return [...names]
    .sort()
    .flatMap((name) => foundEntries(ws, { name, scope }).filter(({ state }) => state === 'unmanaged'));
}
