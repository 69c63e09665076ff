import type { Scope } from '../../model/definition.js';
import { attempt } from '../../model/errors.js';
import type { Intent } from '../../planning/intent.js';
import type { Change } from '../../planning/plan.js';
import { planIntents } from '../../planning/planner.js';
import { resolveAgents, type TargetOptions } from '../../workspace/agents.js';
import { notManaged } from '../../workspace/lookup.js';
import { withUserScopeHint } from '../../workspace/workspace.js';

export function sync(options: TargetOptions & { name?: string; scope?: Scope; force?: boolean }): Change {
  const { name: asked, force, allowUnavailable } = options;
  return {
    command: asked === undefined ? 'sync' : `sync ${asked}`,
    plan(ws, plan) {
      const only = options.agents === undefined ? undefined : resolveAgents(ws, options.agents);
      const intents = ws.scopes(options.scope).flatMap((scope) => {
        const store = ws.store(scope);
        const names = store.names().filter((name) => asked === undefined || name === asked);
        return names.map(
          (name): Intent => ({ name, scope, server: store.lock.get(name), force, only, allowUnavailable }),
        );
      });
      if (asked !== undefined && intents.length === 0) throw notManaged(ws, { name: asked, scope: options.scope });
      const failure = attempt(() => planIntents(ws, plan, intents));
      if (failure) {
        throw failure.code === 'CONSENT_REQUIRED' && intents.some(({ scope }) => scope === 'user')
          ? withUserScopeHint(failure)
          : failure;
      }
    },
  };
}
