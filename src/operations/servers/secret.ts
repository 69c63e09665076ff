import type { Scope } from '../../model/definition.js';
import { inputsIn } from '../../model/references.js';
import type { SecretsResult } from '../../model/results.js';
import type { Change, Plan } from '../../planning/plan.js';
import { dropSecrets, keepSecrets, noSuchSecret } from '../../planning/secrets.js';
import { remainingSteps, serverState } from '../../trust/readiness.js';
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

function secretChange(command: string, query: Query, edit: (plan: Plan, managed: Managed) => void): Change {
  return {
    command: `secret ${command} ${query.name}`,
    plan(ws, plan) {
      const managed = findToChange(ws, query);
      edit(plan, managed);
      plan.state = serverState(ws, managed, managed.server);
      plan.next.push(...remainingSteps(ws, managed, managed.server));
    },
  };
}

export function setSecrets(query: Query, values: ReadonlyMap<string, string>): Change {
  return secretChange('set', query, (plan, managed) => keepSecrets(plan, managed, values));
}

export function removeSecret(query: Query, id: string): Change {
  return secretChange('remove', query, (plan, { store, name }) =>
    dropSecrets(plan, store, name, (secret) => secret.id === id),
  );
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
