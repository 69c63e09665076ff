import type { Scope } from '../model/definition.js';
import type { HistoryRecord } from '../state/history.js';
import type { Workspace } from './workspace.js';

export function recentChanges(ws: Workspace, only: Scope | undefined): HistoryRecord[] {
  const scopes = ws.scopes(only);
  return ws
    .history()
    .recent(({ root, servers }) =>
      servers.every(({ scope }) => scopes.includes(scope) && (scope === 'user' || ws.rootOf(scope) === root)),
    );
}
