// Changes to a server's secrets in the keyring.

import type { Definition } from '../model/definition.js';
import type { Failure } from '../model/errors.js';
import { inputsIn } from '../model/references.js';
import { usage } from '../model/rules.js';
import { inWords } from '../model/text.js';
import type { Store } from '../state/store.js';
import { holderOf, loadersOf, staleSecrets } from '../trust/stored-secrets.js';
import { joinPlans, type Plan } from './plan.js';

/** Each value goes under a new account, so that a rollback finds the old one untouched. */
export function keepSecrets(
  store: Store,
  name: string,
  definition: Definition,
  values: Iterable<[id: string, value: string]>,
): Plan {
  const { scope, ledger } = store;
  const keep = ([id, value]: [string, string]): Partial<Plan> => {
    if (!inputsIn(definition).includes(id)) throw noSuchSecret(name, inputsIn(definition));
    const kept = ledger.get(name).secrets ?? [];
    const old = kept.find((secret) => secret.id === id);
    const account = `${scope}/${name}/${id}/${crypto.randomUUID()}`;
    ledger.update(name, {
      secrets: [...kept.filter((secret) => secret !== old), { id, account, ...holderOf(definition) }],
    });
    return {
      secretsAdded: [[account, value]],
      secretsDropped: old ? [old.account] : [],
      records: [{ name, scope, kind: 'secret', action: old ? 'update' : 'add', detail: id }],
    };
  };
  return joinPlans([...values].map(keep));
}

/** Entrusts the secrets that were given for an earlier command line or origin to this definition. */
export function handOnSecrets(store: Store, name: string, definition: Definition): Partial<Plan> {
  const { scope, ledger } = store;
  const ids = staleSecrets(store, name, definition);
  if (ids.length === 0) return {};
  const holder = holderOf(definition);
  ledger.update(name, {
    secrets: ledger.get(name).secrets?.map((secret) => (ids.includes(secret.id) ? { ...secret, ...holder } : secret)),
  });
  return { records: ids.map((id) => ({ name, scope, kind: 'secret', action: 'update', detail: `${id}, handed on` })) };
}

/** Completes the records that have no loaders, before a new definition or new consent changes what they are taken to have. */
export function recordLoaders(store: Store, name: string, definition: Definition): void {
  const { secrets } = store.ledger.get(name);
  if (!secrets?.some(({ loaders }) => !loaders)) return;
  store.ledger.update(name, {
    secrets: secrets.map((secret) => ({ ...secret, loaders: loadersOf(store, name, definition, secret) })),
  });
}

/** Deletes one secret, or all of them. */
export function dropSecrets({ scope, ledger }: Store, name: string, only?: string): Partial<Plan> {
  const kept = ledger.get(name).secrets ?? [];
  const dropped = kept.filter(({ id }) => only === undefined || id === only);
  if (dropped.length === 0) return {};
  ledger.update(name, { secrets: kept.filter((secret) => !dropped.includes(secret)) });
  return {
    secretsDropped: dropped.map(({ account }) => account),
    records: dropped.map(({ id }) => ({ name, scope, kind: 'secret', action: 'remove', detail: id })),
    notes: dropped.map(
      ({ id }) => `The secret ${id} of ${name} goes from the keyring for good. Undo cannot bring it back.`,
    ),
  };
}

/** The id is not repeated: it may be the secret itself, given in the wrong place. */
export function noSuchSecret(name: string, ids: readonly string[]): Failure {
  const hint =
    ids.length > 0 ? `Name ${inWords(ids, 'or')}.` : "Refer to one first, as in --env 'TOKEN=${input:my-token}'.";
  return usage(`Say which secret of ${name} you mean, by an id that it refers to.`, hint);
}
