import { usage } from '../../model/rules.js';
import { commandFor } from '../../model/steps.js';
import type { Change } from '../../planning/plan.js';
import { planOrders } from '../../planning/planner.js';
import { resolveAgents, type TargetOptions } from '../../workspace/agents.js';
import { findToChange, findToRead, meansWiderServer, type Query } from '../../workspace/lookup.js';

export function disable(query: Query & TargetOptions): Change {
  const { name, agents } = query;
  return {
    command: `disable ${name}`,
    plan(ws) {
      if (meansWiderServer(ws, query)) {
        const { scope } = findToRead(ws, { name });
        return planOrders(ws, [{ name, scope, request: { kind: 'override', offInProject: true } }]);
      }
      const managed = findToChange(ws, query);
      const { scope, server } = managed;
      const asked = agents ? resolveAgents(ws, agents) : server.targets;
      if (!server.targets.every((id) => asked.includes(id))) {
        throw usage(
          'A server is on or off in all its agents.',
          `To take it from some: ${commandFor('remove', managed, '--agents', asked.join())}`,
        );
      }
      return planOrders(ws, [{ name, scope, request: { kind: 'switch', on: false } }]);
    },
  };
}
