import type { Scope } from '../model/definition.js';
import { attempt, Failure } from '../model/errors.js';
import type { Intent } from './intent.js';
import { notManaged } from './lookup.js';
import type { Change, Plan } from './plan.js';
import { planIntents } from './planner.js';
import { parseAgents, type TargetOptions } from './targets.js';
import { type Workspace, withUserScopeHint } from './workspace.js';

export function sync(options: TargetOptions & { name?: string; scope?: Scope; force?: boolean }): Change {
  const { name: asked, force, allowUnavailable } = options;
  return {
    command: asked === undefined ? 'sync' : `sync ${asked}`,
    plan(ws, plan) {
      const only = options.agents === undefined ? undefined : parseAgents(ws, options.agents);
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
      if (!force) checkLocksExist(ws, plan);
    },
  };
}

/** A lock that is gone, such as a link into dotfiles that are not mounted, has not dropped every server. */
function checkLocksExist(ws: Workspace, plan: Plan): void {
  const lock = plan.actions.map(({ scope }) => ws.store(scope).lock).find(({ exists }) => !exists);
  if (!lock) return;
  throw new Failure(
    'MALFORMED_STATE',
    `${lock.path} is gone, and its servers are still in the agents.`,
    'Restore it. To take all those servers out of the agents instead, add --force.',
  );
}
