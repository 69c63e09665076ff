import { usage } from '../../model/rules.js';
import { commandFor } from '../../model/steps.js';
import { meansWiderServer, switchHere } from '../../planning/override.js';
import type { Change } from '../../planning/plan.js';
import { planIntents } from '../../planning/planner.js';
import { resolveAgents, type TargetOptions } from '../../workspace/agents.js';
import { findToChange, type Query } from '../../workspace/lookup.js';

export function disable(query: Query & TargetOptions): Change {
  return {
    command: `disable ${query.name}`,
    plan(ws, plan) {
      if (meansWiderServer(ws, query)) return switchHere(ws, plan, query.name, true);
      const managed = findToChange(ws, query);
      const { name, scope, server } = managed;
      const asked = query.agents === undefined ? server.targets : resolveAgents(ws, query.agents);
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
