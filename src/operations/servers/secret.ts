import type { Scope } from '../../model/definition.js';
import { inputsIn } from '../../model/references.js';
import type { SecretsResult } from '../../model/results.js';
import { type Change, joinPlans, type Plan } from '../../planning/plan.js';
import { withState } from '../../planning/planner.js';
import { dropSecrets, keepSecrets, noSuchSecret } from '../../planning/secrets.js';
import { remainingSteps } from '../../trust/readiness.js';
import { usableSecret } from '../../trust/stored-secrets.js';
import { allManaged, findToChange, findToRead, type Managed, type Query } from '../../workspace/lookup.js';
import type { Workspace } from '../../workspace/workspace.js';

/** The secret that a person means: the one named, or the server's only one. */
export function secretIdOf(ws: Workspace, query: Query, asked: string | undefined): string {
  const ids = secretsOf(findToChange(ws, query)).map(({ id }) => id);
  const id = asked ?? (ids.length === 1 ? ids[0] : undefined);
  if (id === undefined || !ids.includes(id)) throw noSuchSecret(query.name, ids);
  return id;
}

function secretChange(command: string, query: Query, edit: (managed: Managed) => Partial<Plan>): Change {
  return {
    command: `secret ${command} ${query.name}`,
    plan(ws) {
      const managed = findToChange(ws, query);
      return withState(ws, joinPlans([edit(managed), { next: remainingSteps(ws, managed, managed.server) }]), managed);
    },
  };
}

export function setSecrets(query: Query, values: ReadonlyMap<string, string>): Change {
  return secretChange('set', query, ({ store, name, server }) => keepSecrets(store, name, server.definition, values));
}

export function removeSecret(query: Query, id: string): Change {
  return secretChange('remove', query, ({ store, name }) => dropSecrets(store, name, id));
}

/** From our own records: the keyring is not opened. */
export function listSecrets(ws: Workspace, { name, scope }: { name?: string; scope?: Scope }): SecretsResult {
  const servers = name === undefined ? allManaged(ws, scope) : [findToRead(ws, { name, scope })];
  return { secrets: servers.flatMap(secretsOf) };
}

function secretsOf({ name, scope, store, server: { definition } }: Managed): SecretsResult['secrets'] {
  const used = inputsIn(definition);
  const kept = (store.ledger.get(name).secrets ?? []).map(({ id }) => id);
  return [...new Set([...used, ...kept])].map((id) => {
    if (!used.includes(id)) return { name, scope, id, state: 'unused' };
    if (!kept.includes(id)) return { name, scope, id, state: 'missing' };
    return { name, scope, id, state: usableSecret(store, name, definition, id) ? 'set' : 'stale' };
  });
}
