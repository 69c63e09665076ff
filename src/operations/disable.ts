import { findToChange, type Query } from './lookup.js';
import { meansWiderServer, switchHere } from './off-here.js';
import type { Change } from './plan.js';
import { planIntents } from './planner.js';

export function disable(query: Query): Change {
  return {
    command: `disable ${query.name}`,
    plan(ws, plan) {
      if (meansWiderServer(ws, query)) return switchHere(ws, plan, query.name, true);
      const { name, scope, server } = findToChange(ws, query);
      planIntents(ws, plan, [{ name, scope, server: { ...server, enabled: false } }]);
    },
  };
}
