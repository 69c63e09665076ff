import type { Scope, Server } from '../model/definition.js';
import { attempt, Failure } from '../model/errors.js';
import { STORED_NAME, usage } from '../model/rules.js';
import { findSecrets } from '../model/secrets.js';
import { commandFor, type Subject } from '../model/steps.js';
import { didYouMean, inWords } from '../model/text.js';
import type { Store } from '../state/store.js';
import { entryAt } from './section.js';
import type { Workspace } from './workspace.js';

/** A name as a person gives it, perhaps with its scope. */
export interface Query {
  name: string;
  scope?: Scope;
}

export interface Managed extends Subject {
  store: Store;
  server: Server;
  managed: true;
}

/** For a change: the one of these scopes that is meant. */
export function onlyScope(name: string, scopes: readonly Scope[]): Scope | undefined {
  if (scopes.length < 2) return scopes[0];
  throw usage(
    `${name} is in the ${inWords(scopes)} scopes.`,
    `Choose one with ${inWords(
      scopes.map((scope) => `--scope ${scope}`),
      'or',
    )}.`,
  );
}

export function allManaged(ws: Workspace, only?: Scope): Managed[] {
  return ws.scopes(only).flatMap((scope) =>
    ws
      .store(scope)
      .lock.names()
      .sort()
      .flatMap((name) => managedAt(ws, { name, scope }) ?? []),
  );
}

export function isAmbiguous(ws: Workspace, { name, scope }: Subject): boolean {
  return (
    scope === 'user' &&
    attempt(() => ws.scopes().some((other) => other !== scope && ws.store(other).owns(name))) !== false
  );
}

function managedAt(ws: Workspace, { name, scope }: Subject): Managed | undefined {
  const store = ws.store(scope);
  const server = store.lock.get(name);
  return server && { name, scope, ambiguous: isAmbiguous(ws, { name, scope }), store, server, managed: true };
}

export function managedNamed(ws: Workspace, { name, scope: only }: Query): Managed[] {
  return ws.scopes(only).flatMap((scope) => managedAt(ws, { name, scope }) ?? []);
}

/** For a read, the narrowest scope wins, as it does in the agents. */
export function findToRead(ws: Workspace, query: Query): Managed {
  const [first] = managedNamed(ws, query);
  if (!first) throw notManaged(ws, query);
  return first;
}

export function findToChange(ws: Workspace, query: Query): Managed {
  const scope = onlyScope(
    query.name,
    managedNamed(ws, query).map((each) => each.scope),
  );
  return findToRead(ws, { ...query, scope: scope ?? query.scope });
}

/** The refusal to touch an entry that we do not own, if there is one of this name. */
export function unmanagedRefusal(ws: Workspace, { name, scope: only }: Query): Failure | undefined {
  const section = ws
    .scopes(only)
    .flatMap((scope) => ws.sections(scope))
    .find((each) => entryAt(each, name) !== undefined);
  return section && ownershipConflict({ name, scope: section.scope }, section.path, section.provider.id);
}

export function ownershipConflict(subject: Subject, path: string, provider: string): Failure {
  return new Failure(
    'OWNERSHIP_CONFLICT',
    `${path} has a server named ${subject.name} that agents-pack does not manage.`,
    `Leave it be and use another name, or adopt it: ${commandFor('import', subject, '--from', provider)}`,
  );
}

export function notManaged(ws: Workspace, query: Query): Failure {
  return (
    unmanagedRefusal(ws, query) ??
    notFound(
      query,
      allManaged(ws, query.scope).map(({ name }) => name),
      'list',
    )
  );
}

export function notFound({ name, scope }: Query, known: readonly string[], listing: string): Failure {
  const what = STORED_NAME.test(name) && findSecrets(name).length === 0 ? `named ${name}` : 'of that name';
  return new Failure(
    'NOT_FOUND',
    `There is no server ${what}${scope ? ` at ${scope} scope` : ''}.${didYouMean(name, known)}`,
    `See what there is: agents-pack mcp ${listing}`,
  );
}

/** Whether this person has turned a wider server off for this project. */
export function hasProjectOverride(ws: Workspace, { name, scope }: Subject): boolean {
  return scope !== 'local' && ws.project !== undefined && ws.store('local').ledger.get(name).offHere === true;
}

/** Whether `--scope local` means a wider server, to be switched for this person and project alone. */
export function meansWiderServer(ws: Workspace, { name, scope }: Query): boolean {
  return scope === 'local' && !ws.store('local').lock.get(name);
}
