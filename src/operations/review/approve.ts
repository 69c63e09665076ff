import type { ProviderId, Scope } from '../../model/definition.js';
import { Failure } from '../../model/errors.js';
import { checkServer, usage } from '../../model/rules.js';
import { describeSecret, findSecrets, redactForeign } from '../../model/secrets.js';
import { argvFor, type Subject, step } from '../../model/steps.js';
import { unpinnedNote } from '../../model/unpinned.js';
import type { Change, Plan } from '../../planning/plan.js';
import { planReceipts } from '../../planning/planner.js';
import { giveConsent, hasRecordedConsent, shownForConsent, startingPlace, type Trusted } from '../../trust/consent.js';
import { discoveredServer } from '../../trust/discovered.js';
import { remainingSteps, serverState } from '../../trust/readiness.js';
import { nothingToAdopt, scopeOfEntries } from '../../workspace/adoption.js';
import { cellsOf, repairSteps } from '../../workspace/cells.js';
import { unmanagedIn } from '../../workspace/found-entries.js';
import { allManaged, findToChange, managedNamed, type Query } from '../../workspace/lookup.js';
import type { Workspace } from '../../workspace/workspace.js';

export interface ApproveOptions {
  /** Undefined for all. */
  name?: string;
  scope?: Scope;
  origin?: 'project' | 'discovered';
  from?: ProviderId;
}

export function approve(options: ApproveOptions): Change {
  const { name, origin } = options;
  return {
    command: `approve ${name ?? '--all'}`,
    plan(ws, plan) {
      if (origin === 'discovered') return approveDiscovered(ws, plan, options);
      if (origin && options.scope && options.scope !== origin) {
        throw usage('--origin project means --scope project.', 'Leave one out.');
      }
      const scope = origin ?? options.scope;
      if (
        name !== undefined &&
        !origin &&
        managedNamed(ws, { name, scope }).length === 0 &&
        scopeOfEntries(ws, { name, scope })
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
          ...remainingSteps(ws, managed, managed.server),
          ...(managed.server.enabled ? repairSteps(managed, cellsOf(ws, managed, managed.server.targets)) : []),
        );
        if (name !== undefined) plan.state = serverState(ws, managed, managed.server);
      }
    },
  };
}

function approveDiscovered(ws: Workspace, plan: Plan, { name, scope, from }: ApproveOptions): void {
  const one = (query: Query): Subject => {
    const subject = scopeOfEntries(ws, query, from);
    if (!subject) throw nothingToAdopt(ws, query, from);
    return subject;
  };
  const namesIn = (each: Scope): string[] => [
    ...new Set(
      unmanagedIn(ws, each).flatMap((source) => (!from || source.section.provider.id === from ? [source.name] : [])),
    ),
  ];
  const subjects =
    name === undefined
      ? ws.scopes(scope).flatMap((each) => namesIn(each).map((found) => ({ name: found, scope: each })))
      : [one({ name, scope })];
  for (const subject of subjects) {
    const server = discoveredServer(ws, subject, from);
    checkNothingHidden(subject, server);
    planConsent(ws, plan, subject, server, true);
    const managed = ws.store(subject.scope).lock.get(subject.name);
    plan.next.push(
      managed
        ? step(argvFor('import', subject, ...(from ? ['--from', from] : [])), 'Accept it into the lock', false)
        : step(argvFor('test', subject), 'Start it once, and review its tools', false),
    );
  }
}

/** What is redacted goes unseen, and on a command line that could be code. A person's own plain token is none. */
function checkNothingHidden({ name, scope }: Subject, { definition }: Trusted): void {
  const hidden = findSecrets(definition).find(
    ({ keyPath: [field], value }) =>
      (field === 'command' || field === 'args') && (scope !== 'user' || /[^\w.~+/=%-]/.test(value)),
  );
  if (!hidden) return;
  throw new Failure(
    'LITERAL_SECRET',
    `${name} has what looks like a secret in its ${describeSecret(hidden)}, so its command cannot be shown whole.`,
    'Read the entry in its file, and put a ${VAR} reference in that place.',
  );
}

function planConsent(ws: Workspace, plan: Plan, { name, scope }: Subject, server: Trusted, foreign = false): void {
  const store = ws.store(scope);
  const { definition } = server;
  const { consent: earlier } = store.ledger.get(name);
  const place = startingPlace(ws.host, store);
  const local = definition.transport === 'stdio';
  if (hasRecordedConsent(store, name, server) && (!local || earlier?.searchPath === place.searchPath)) return;
  // Someone else's entry may hold a secret under any name, so its values are shown once and not kept.
  giveConsent(ws.host, store, name, server, foreign ? redactForeign(definition) : definition);
  plan.records.push({
    name,
    scope,
    kind: 'consent',
    action: earlier ? 'update' : 'add',
    detail: local ? `to run this in ${place.folder}, with your rights and PATH` : 'to contact this',
    sides: () => [earlier?.accepted, shownForConsent(server)],
  });
  plan.needsConfirmation = true;
  const floats = unpinnedNote(definition);
  if (floats) plan.notes.add(floats);
}
