import type { Scope } from '../../model/definition.js';
import { attempt, Failure } from '../../model/errors.js';
import type { Order } from '../../planning/intent.js';
import type { Change } from '../../planning/plan.js';
import { planOrders } from '../../planning/planner.js';
import { resolveAgents, type TargetOptions } from '../../workspace/agents.js';
import { notManaged } from '../../workspace/lookup.js';
import { withUserScopeHint } from '../../workspace/workspace.js';

export function sync(options: TargetOptions & { name?: string; scope?: Scope; force?: boolean }): Change {
  const { name: asked, agents, force, allowUnavailable } = options;
  return {
    command: asked === undefined ? 'sync' : `sync ${asked}`,
    plan(ws) {
      const handling = { force, allowUnavailable, only: agents && resolveAgents(ws, agents) };
      const orders = ws.scopes(options.scope).flatMap((scope) => {
        const names = ws
          .store(scope)
          .names()
          .filter((name) => asked === undefined || name === asked);
        return names.map((name): Order => ({ name, scope, request: { kind: 'sync' }, handling }));
      });
      if (asked !== undefined && orders.length === 0) throw notManaged(ws, { name: asked, scope: options.scope });
      const plan = attempt(() => planOrders(ws, orders));
      if (!(plan instanceof Failure)) return plan;
      throw plan.code === 'CONSENT_REQUIRED' && orders.some(({ scope }) => scope === 'user')
        ? withUserScopeHint(plan)
        : plan;
    },
  };
}
