import type { AgentChoice } from '../../model/agents.js';
import { DEFAULT_TARGETS, type ProviderId, type Scope } from '../../model/definition.js';
import { Failure, throwAll } from '../../model/errors.js';
import { type Change, joinPlans, type Plan } from '../../planning/plan.js';
import { planOrders } from '../../planning/planner.js';
import type { ChangeRequest } from '../../planning/request.js';
import { inspectFile } from '../../system/files.js';
import { resolveAgents } from '../../workspace/agents.js';
import { isOrphanedGuard } from '../../workspace/found-entries.js';
import { notFound, onlyScope, type Query, unmanagedRefusal } from '../../workspace/lookup.js';
import type { Workspace } from '../../workspace/workspace.js';

export function remove(options: Query & { force?: boolean; agents?: AgentChoice }): Change {
  const { name, force } = options;
  return {
    command: `remove ${name}`,
    plan(ws) {
      const agents = options.agents && resolveAgents(ws, options.agents);
      const scope = onlyScope(
        name,
        ws.scopes(options.scope).filter((each) => ws.store(each).owns(name)),
      );
      if (!scope) return (force && planOrphans(ws, options, agents)) || planUnknown(ws, options, agents);
      // With the last of its agents the whole server goes, wherever we wrote it.
      const isWhole = ws
        .store(scope)
        .lock.get(name)
        ?.targets.every((id) => agents?.includes(id));
      return planOrders(ws, [
        { name, scope, request: { kind: 'remove', agents }, handling: { force, only: isWhole ? undefined : agents } },
      ]);
    },
  };
}

/** The guard's entries for a server that its lock has lost are still ours to take out. */
function planOrphans(ws: Workspace, { name, scope: asked }: Query, only: ProviderId[] | undefined): Plan | undefined {
  const holders = (scope: Scope): ProviderId[] =>
    ws.sections(scope, only).flatMap((section) => (isOrphanedGuard(ws, section, name) ? [section.provider.id] : []));
  const scope = onlyScope(
    name,
    ws.scopes(asked).filter((each) => holders(each).length > 0),
  );
  if (!scope) return undefined;
  // While other agents keep it, so must its consent and secrets.
  const request: ChangeRequest = { kind: only ? 'sync' : 'remove' };
  return planOrders(ws, [{ name, scope, request, handling: { adopt: holders(scope) } }]);
}

/** Removing what is gone already is no error. */
function planUnknown(ws: Workspace, query: Query, agents: readonly ProviderId[] = DEFAULT_TARGETS): Plan {
  const { name } = query;
  const scopes = ws.scopes(query.scope);
  // A file that cannot be read may hold the name, so it is too early to say that it exists nowhere.
  const files = ws.sections(query.scope ?? 'user', agents).map(({ file }) => file);
  throwAll([unmanagedRefusal(ws, query), ...files].filter((each) => each instanceof Failure));
  const { message } = notFound(
    query,
    scopes.flatMap((each) => ws.store(each).names()),
    'list',
  );
  // A lock that dropped the name elsewhere leaves its secrets and its login here.
  const remnants = scopes.filter(
    (each) => ws.store(each).ledger.get(name).secrets || inspectFile(ws.store(each).loginPath(name)),
  );
  return joinPlans([
    { notes: [message] },
    planOrders(
      ws,
      remnants.map((scope) => ({ name, scope, request: { kind: 'remove' } })),
    ),
  ]);
}
