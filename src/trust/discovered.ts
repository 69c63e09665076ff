import type { ProviderId } from '../model/definition.js';
import { attempt, Failure } from '../model/errors.js';
import type { Subject } from '../model/steps.js';
import { adoptionOf } from '../workspace/adoption.js';
import { foundEntries } from '../workspace/found-entries.js';
import { notManaged, type Query } from '../workspace/lookup.js';
import type { Workspace } from '../workspace/workspace.js';
import type { Startable } from './authorize.js';
import { hasRecordedConsent, type Trusted } from './consent.js';
import { consentRequired } from './readiness.js';

/** Another client's entry, as consent sees it. */
export function discoveredServer(ws: Workspace, subject: Subject, from?: ProviderId): Trusted {
  const known = ws.store(subject.scope).lock.get(subject.name);
  return { definition: adoptionOf(ws, subject, from, known).definition, route: 'direct', plain: [] };
}

/** Of the entries of that name, the one that a person consented to. */
export function approvedDiscovered(ws: Workspace, subject: Subject): Startable | undefined {
  const froms = [undefined, ...foundEntries(ws, subject).map(({ section }) => section.provider.id)];
  const server = froms
    .map((from) => attempt(() => discoveredServer(ws, subject, from)))
    .find(
      (each): each is Trusted =>
        !(each instanceof Failure) && hasRecordedConsent(ws.store(subject.scope), subject.name, each),
    );
  return server && { ...subject, server: { ...server, enabled: true, allowInsecure: true }, managed: false };
}

export function findDiscovered(ws: Workspace, query: Query): Startable {
  const subjects = ws.scopes(query.scope).map((scope) => ({ name: query.name, scope }));
  const [source] = subjects.flatMap((subject) => foundEntries(ws, subject));
  if (!source) throw notManaged(ws, query);
  const subject = { name: query.name, scope: source.section.scope };
  const startable = approvedDiscovered(ws, subject);
  if (!startable) throw consentRequired(subject, source.section.provider.id);
  return startable;
}
