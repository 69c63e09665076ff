import type { AgentChoice } from '../../model/agents.js';
import type { Scope } from '../../model/definition.js';
import type { Summary } from '../../model/results.js';
import { resolveAgents } from '../../workspace/agents.js';
import { allManaged } from '../../workspace/lookup.js';
import type { Workspace } from '../../workspace/workspace.js';
import { summaryOf } from './row.js';

export function list(
  ws: Workspace,
  { scope, agents }: { scope?: Scope; agents?: AgentChoice },
): { servers: Summary[] } {
  const ids = agents === undefined ? undefined : resolveAgents(ws, agents);
  const servers = allManaged(ws, scope).filter(({ server }) => ids?.some((id) => server.targets.includes(id)) ?? true);
  return { servers: servers.map((managed) => summaryOf(ws, managed)) };
}
