import { usage } from '../model/rules.js';
import { commandFor } from '../model/steps.js';
import { findToChange, type Query } from './lookup.js';
import { meansWiderServer, switchHere } from './off-here.js';
import type { Change } from './plan.js';
import { planIntents } from './planner.js';
import { parseAgents, type TargetOptions } from './targets.js';

export function disable(query: Query & TargetOptions): Change {
  return {
    command: `disable ${query.name}`,
    plan(ws, plan) {
      if (meansWiderServer(ws, query)) return switchHere(ws, plan, query.name, true);
      const managed = findToChange(ws, query);
      const { name, scope, server } = managed;
      const asked = query.agents === undefined ? server.targets : parseAgents(ws, query.agents);
      if (!server.targets.every((id) => asked.includes(id))) {
        throw usage(
          'A server is on or off in all its agents.',
          `To take it from some: ${commandFor('remove', managed, '--agents', asked.join())}`,
        );
      }
      planIntents(ws, plan, [{ name, scope, server: { ...server, enabled: false } }]);
    },
  };
}
