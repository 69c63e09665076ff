import type { AgentChoice } from '../../model/agents.js';
import { DEFAULT_TARGETS } from '../../model/definition.js';
import { Failure, throwAll } from '../../model/errors.js';
import { planOffHere } from '../../planning/override.js';
import type { Change } from '../../planning/plan.js';
import { planIntents } from '../../planning/planner.js';
import { hasProjectOverride } from '../../trust/readiness.js';
import { resolveAgents } from '../../workspace/agents.js';
import { notFound, onlyScope, type Query, unmanagedRefusal } from '../../workspace/lookup.js';

export function remove(options: Query & { force?: boolean; agents?: AgentChoice }): Change {
  const { name, force } = options;
  return {
    command: `remove ${name}`,
    plan(ws, plan) {
      const scopes = ws.scopes(options.scope);
      const only = options.agents === undefined ? undefined : resolveAgents(ws, options.agents);
      const scope = onlyScope(
        name,
        scopes.filter((each) => ws.store(each).owns(name)),
      );
      if (!scope) {
        // A file that cannot be read may hold the name, so it is too early to say that it exists nowhere.
        const unreadable = ws.sections(options.scope ?? 'user', only ?? DEFAULT_TARGETS).map(({ file }) => file);
        throwAll([unmanagedRefusal(ws, options), ...unreadable].filter((each) => each instanceof Failure));
        plan.notes.add(
          notFound(
            options,
            scopes.flatMap((each) => ws.store(each).names()),
            'list',
          ).message,
        );
        // A lock that dropped the name elsewhere leaves its secrets here.
        const remnants = scopes.filter((each) => ws.store(each).ledger.get(name).secrets);
        planIntents(
          ws,
          plan,
          remnants.map((each) => ({ name, scope: each, server: undefined, forget: true })),
        );
        return;
      }
      const known = ws.store(scope).lock.get(name);
      const targets = known?.targets.filter((id) => only && !only.includes(id)) ?? [];
      const server = known && targets.length > 0 ? { ...known, targets } : undefined;
      const kept = server ? only : undefined;
      planIntents(ws, plan, [{ name, scope, server, force, only: known ? kept : only, forget: !server }]);
      if (!server && hasProjectOverride(ws, { name, scope })) planOffHere(ws, plan, name, false);
    },
  };
}
