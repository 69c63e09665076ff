import type { Scope, Server } from '../model/definition.js';
import type { Step } from '../model/results.js';
import { argvFor, type Subject, step } from '../model/steps.js';
import type { HistoryRecord } from '../state/history-format.js';
import { fromLocked } from '../state/locked-server.js';
import type { Workspace } from './workspace.js';

export function recentChanges(ws: Workspace, only: Scope | undefined): HistoryRecord[] {
  const scopes = ws.scopes(only);
  return ws
    .history()
    .recent(({ root, servers }) =>
      servers.every(({ scope }) => scopes.includes(scope) && (scope === 'user' || ws.rootOf(scope) === root)),
    );
}

/** A server that its lock has lost, as this machine last left it. */
export function lastKnownServer(ws: Workspace, { name, scope }: Subject): Server | undefined {
  const locked = ws.history().lastKnown({ name, scope, root: ws.rootOf(scope) });
  return locked && fromLocked(locked);
}

/** What to do about the guard's entries for a server that its lock has lost. */
export function orphanStep(ws: Workspace, subject: Subject): Step {
  return lastKnownServer(ws, subject)?.route === 'guarded'
    ? step(argvFor('import', subject), 'Its lock has lost this guarded server. Restore it from the history', false)
    : step(
        argvFor('remove', subject, '--force'),
        'Neither its lock nor the history has this guarded server. Restore the lock from a backup, or take its entries out',
        true,
      );
}
