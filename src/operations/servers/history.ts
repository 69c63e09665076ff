import type { Scope } from '../../model/definition.js';
import type { HistoryResult } from '../../model/results.js';
import type { ServerChange } from '../../state/history-format.js';
import { recentChanges } from '../../workspace/history.js';
import type { Workspace } from '../../workspace/workspace.js';

export function history(ws: Workspace, only?: Scope): HistoryResult {
  const describe = ({ name, scope, before, after }: ServerChange) =>
    ({ name, scope, action: !before === !after ? 'update' : after ? 'add' : 'remove' }) as const;
  return {
    changes: recentChanges(ws, only).map(({ at, command, servers }) => ({
      at,
      command,
      servers: servers.map(describe),
    })),
  };
}
