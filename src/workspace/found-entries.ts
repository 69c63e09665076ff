import type { Definition, ProviderId, Scope } from '../model/definition.js';
import { attempt, Failure } from '../model/errors.js';
import { isRecord } from '../model/json.js';
import { escapeText } from '../model/references.js';
import type { Subject } from '../model/steps.js';
import { stateFolder } from '../state/store.js';
import { guardedBy } from './guard-entry.js';
import { inspect } from './inspect.js';
import { type ConfigSection, distinctSections, entryAt } from './section.js';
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

export function providersOf(entries: readonly FoundEntry[]): ProviderId[] {
  return entries.map(({ section }) => section.provider.id);
}

/** Whether an entry starts the guard for a server that its lock does not have, and so can offer no tool. */
export function isOrphanedGuard(ws: Workspace, section: ConfigSection, name: string): boolean {
  const entry = entryAt(section, name);
  // Decoding every entry would slow `status` down.
  const mayBeGuard =
    isRecord(entry) && [entry.args, entry.command].some((words) => Array.isArray(words) && words.includes('serve'));
  if (!mayBeGuard || ws.store(section.scope).owns(name)) return false;
  const definition = attempt(() => section.provider.decode(entry));
  const guarded = definition instanceof Failure ? undefined : guardedBy(definition);
  // A project's entry only hands the variable on.
  const isOurs =
    !guarded?.stateFolder || section.scope === 'project' || guarded.stateFolder === escapeText(stateFolder(ws.host));
  return guarded?.name === name && guarded.scope === section.scope && isOurs;
}
