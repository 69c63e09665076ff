import type { Definition, ProviderId, Server } from '../../model/definition.js';
import { buildDefinition, type DefinitionInput } from '../../model/input.js';
import { mapValues, omit } from '../../model/json.js';
import { needsGuard } from '../../model/references.js';
import { checkServer } from '../../model/rules.js';
import type { Change } from '../../planning/plan.js';
import { planIntents } from '../../planning/planner.js';
import { planVerification } from '../../planning/verify.js';
import { PROVIDERS } from '../../providers/index.js';
import { hasConsent } from '../../trust/consent.js';
import { resolveAgents } from '../../workspace/agents.js';
import { findToChange } from '../../workspace/lookup.js';
import { defaultRoute, type ServerOptions, withSecrets } from './add.js';

export function update(input: DefinitionInput, options: ServerOptions): Change {
  return {
    command: `update ${options.name}`,
    plan(ws, plan) {
      const { name, scope, store, server: known } = findToChange(ws, options);
      const plain = [...new Set([...known.plain, ...(options.plain ?? [])])];
      const { definition: built, secrets } = withSecrets(ws.host, buildDefinition(input, known.definition), {
        ...options,
        plain,
      });
      const newKind = (built.transport === 'stdio') !== (known.definition.transport === 'stdio');
      const definition = newKind ? withoutDirectExtras(built) : built;
      // A URL that becomes a command gets the route that adding that command would.
      const guards = needsGuard(definition) || (newKind && defaultRoute(definition, scope) === 'guarded');
      const server: Server = {
        ...known,
        definition,
        route: options.route ?? (guards ? 'guarded' : known.route),
        targets: options.agents === undefined ? known.targets : resolveAgents(ws, options.agents, scope),
        plain,
        allowInsecure: options.allowInsecure || (known.allowInsecure && input.url === undefined),
      };
      checkServer(name, server);
      const authored = scope !== 'project' || hasConsent(store, name, known);
      planIntents(ws, plan, [{ name, scope, server, authored, secrets, allowUnavailable: options.allowUnavailable }]);
      if (options.verify) planVerification(ws, plan, { name, scope });
    },
  };
}

/** A working folder means nothing to a URL, nor OAuth options to a command. */
function withoutDirectExtras(definition: Definition): Definition {
  const kept = mapValues(definition.extras ?? {}, (extras, id) =>
    omit(extras, PROVIDERS[id as ProviderId].directExtras),
  );
  const filled = Object.entries(kept).filter(([, extras]) => Object.keys(extras).length > 0);
  return { ...definition, extras: filled.length > 0 ? Object.fromEntries(filled) : undefined };
}
