import type { ProviderId, Scope } from '../model/definition.js';
import { floatingNote } from '../model/floating.js';
import { checkServer, usage } from '../model/rules.js';
import { argvFor, type Subject, step } from '../model/steps.js';
import { giveConsent, hasRecordedConsent, shownForConsent, startingPlace, type Trusted } from '../state/trust.js';
import { adoptionOf, findSourceScope, nothingToAdopt } from './adoption.js';
import { unmanagedIn } from './discover.js';
import { allManaged, findToChange, managedNamed, type Query } from './lookup.js';
import type { Change, Plan } from './plan.js';
import { planReceipts } from './planner.js';
import { remainingSteps, serverState } from './standing.js';
import { rowOf } from './status.js';
import { parseProvider } from './targets.js';
import type { Workspace } from './workspace.js';

export interface ApproveOptions {
  /** Undefined for all. */
  name?: string;
  scope?: Scope;
  origin?: 'project' | 'discovered';
  from?: string;
}

export function approve(options: ApproveOptions): Change {
  const { name, origin } = options;
  return {
    command: `approve ${name ?? '--all'}`,
    plan(ws, plan) {
      if (origin === 'discovered') return approveDiscovered(ws, plan, options);
      if (origin && options.scope && options.scope !== origin)
        throw usage('--origin project means --scope project.', 'Leave one out.');
      const scope = origin ?? options.scope;
      if (
        name !== undefined &&
        !origin &&
        managedNamed(ws, { name, scope }).length === 0 &&
        findSourceScope(ws, { name, scope })
      ) {
        throw usage(
          `${name} is an entry that agents-pack does not manage.`,
          'To consent to it without adopting it, add --origin discovered.',
        );
      }
      for (const managed of name === undefined ? allManaged(ws, scope) : [findToChange(ws, { name, scope })]) {
        checkServer(managed.name, managed.server);
        planConsent(ws, plan, managed, managed.server);
        planReceipts(ws, managed);
        plan.next.push(
          ...(managed.server.enabled
            ? rowOf(ws, managed, managed.server.targets).next
            : remainingSteps(ws, managed, managed.server)),
        );
        if (name !== undefined) plan.state = serverState(ws, managed, managed.server);
      }
    },
  };
}

/** Another client's entry, as consent sees it. */
export function discoveredServer(ws: Workspace, subject: Subject, from?: ProviderId): Trusted {
  const known = ws.store(subject.scope).lock.get(subject.name);
  return { definition: adoptionOf(ws, subject, from, known).definition, route: 'direct', plain: [] };
}

function approveDiscovered(ws: Workspace, plan: Plan, { name, scope, from: provider }: ApproveOptions): void {
  const from = provider === undefined ? undefined : parseProvider(provider);
  const one = (query: Query): Subject => {
    const subject = findSourceScope(ws, query, from);
    if (!subject) throw nothingToAdopt(ws, query, from);
    return subject;
  };
  const namesIn = (each: Scope): string[] => [
    ...new Set(
      unmanagedIn(ws, each).flatMap((source) => (!from || source.site.provider.id === from ? [source.name] : [])),
    ),
  ];
  const subjects =
    name === undefined
      ? ws.scopes(scope).flatMap((each) => namesIn(each).map((found) => ({ name: found, scope: each })))
      : [one({ name, scope })];
  for (const subject of subjects) {
    planConsent(ws, plan, subject, discoveredServer(ws, subject, from));
    const managed = ws.store(subject.scope).lock.get(subject.name);
    plan.next.push(
      managed
        ? step(argvFor('import', subject, ...(from ? ['--from', from] : [])), 'Accept it into the lock', false)
        : step(argvFor('test', subject), 'Start it once, and review its tools', false),
    );
  }
}

function planConsent(ws: Workspace, plan: Plan, { name, scope }: Subject, server: Trusted): void {
  const store = ws.store(scope);
  const { definition } = server;
  const { consent: earlier } = store.ledger.get(name);
  const place = startingPlace(ws.host, store);
  const local = definition.transport === 'stdio';
  if (hasRecordedConsent(store, name, server) && (!local || earlier?.searchPath === place.searchPath)) return;
  giveConsent(ws.host, store, name, server);
  plan.records.push({
    name,
    scope,
    kind: 'consent',
    action: earlier ? 'update' : 'add',
    detail: local ? `to run this in ${place.folder}, with your rights and PATH` : 'to contact this',
    sides: () => [earlier?.accepted, shownForConsent(server)],
  });
  plan.needsConfirmation = true;
  const floats = floatingNote(definition);
  if (floats) plan.notes.add(floats);
}
