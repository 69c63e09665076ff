import { DEFAULT_TARGETS } from '../model/definition.js';
import { Failure, throwAll } from '../model/errors.js';
import { notFound, onlyScope, type Query, unmanagedRefusal } from './lookup.js';
import { planOffHere } from './off-here.js';
import type { Change } from './plan.js';
import { planIntents } from './planner.js';
import { isOffHere } from './standing.js';
import { parseAgents } from './targets.js';

export function remove(options: Query & { force?: boolean; agents?: string }): Change {
  const { name, force } = options;
  return {
    command: `remove ${name}`,
    plan(ws, plan) {
      const scopes = ws.scopes(options.scope);
      const only = options.agents === undefined ? undefined : parseAgents(ws, options.agents);
      const scope = onlyScope(
        name,
        scopes.filter((each) => ws.store(each).owns(name)),
      );
      if (!scope) {
        // A file that cannot be read may hold the name, so it is too early to say that it exists nowhere.
        const unreadable = ws.sites(options.scope ?? 'user', only ?? DEFAULT_TARGETS).map(({ file }) => file);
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
      if (!server && isOffHere(ws, { name, scope })) planOffHere(ws, plan, name, false);
    },
  };
}
