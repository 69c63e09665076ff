// Puts a plan's changes, and the servers as they then are, into the history.

import type { Scope } from '../model/definition.js';
import { touchesServer } from '../state/history.js';
import type { ServerChange } from '../state/history-format.js';
import type { Workspace } from '../workspace/workspace.js';
import { forHistory } from './history-change.js';
import type { Plan } from './plan.js';

/** Adds the plan's changes to the history, or takes off those that it undoes. */
export function planHistory(
  ws: Workspace,
  command: string,
  { history: servers, records, undoes }: Plan,
): Partial<Plan> {
  // Consent to a hand edit of a guarded server changes no entry, yet the history must know the edit.
  const consents = records.filter(({ kind }) => kind === 'consent');
  if (!undoes && servers.length + consents.length === 0) return {};
  const history = ws.history();
  for (const record of undoes ?? []) history.remove(record);
  // One record for each lock, so that a change to the user's can be undone from any folder. An undo leaves none.
  const roots = new Set(undoes ? [] : servers.map(({ scope }) => ws.rootOf(scope)));
  const at = new Date().toISOString();
  for (const root of roots)
    history.add({ at, command, root, servers: servers.filter(({ scope }) => ws.rootOf(scope) === root) });
  for (const scope of new Set([...servers, ...consents].map(({ scope }) => scope))) {
    const changes = servers.filter((change) => change.scope === scope && touchesServer(change));
    rememberServers(ws, scope, changes);
  }
  const isSetAside = history.damage && history.isChanged;
  return {
    notes: isSetAside
      ? [`The history was damaged, and starts afresh. The old file is kept as ${history.setAsideAs}.`]
      : [],
  };
}

/** Brings the history's copy of a lock's servers up to date. */
function rememberServers(ws: Workspace, scope: Scope, changes: readonly ServerChange[]): void {
  const [history, { lock }, root] = [ws.history(), ws.store(scope), ws.rootOf(scope)];
  for (const { name, after } of changes) history.setLastKnown({ name, scope, root }, after);
  const known = new Set(history.knownNames(scope, root));
  for (const name of lock.names()) {
    const server = lock.get(name);
    // An edit to a direct server that is on comes as a change, when it is synced.
    const mayBeNews = server && (!known.has(name) || server.route === 'guarded' || !server.enabled);
    if (mayBeNews) history.setLastKnown({ name, scope, root }, forHistory(name, server).locked);
  }
}

/** A server that was off has no entry for a sync to take out, yet an undo should bring it back with the others. */
export function lostWhileOff(ws: Workspace, scope: Scope, names: readonly string[]): ServerChange[] {
  const [history, root, present] = [ws.history(), ws.rootOf(scope), new Set(names)];
  return history.knownNames(scope, root).flatMap((name) => {
    const before = present.has(name) ? undefined : history.lastKnown({ name, scope, root });
    return before?.enabled === false ? [{ name, scope, before }] : [];
  });
}
