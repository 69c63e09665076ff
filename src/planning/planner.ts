import { renderEntry } from '../documents/document.js';
import type { Server } from '../model/definition.js';
import { outline } from '../model/diff.js';
import { Failure, throwAll } from '../model/errors.js';
import { type Json, same } from '../model/json.js';
import { redact, redactForeign } from '../model/secrets.js';
import { commandFor } from '../model/steps.js';
import type { Receipt } from '../state/ledger.js';
import { toLocked } from '../state/lock.js';
import { giveConsent, hasRecordedConsent } from '../trust/consent.js';
import { serverState } from '../trust/readiness.js';
import { isAmbiguous, type Managed } from '../workspace/lookup.js';
import { digestEntry } from '../workspace/render.js';
import type { Workspace } from '../workspace/workspace.js';
import { type Decision, decide, edits, writes } from './decide.js';
import type { Intent } from './intent.js';
import { advise } from './notes.js';
import type { Plan } from './plan.js';
import { dropSecrets, keepSecrets } from './secrets.js';

/** Plans all the intents, or throws every problem that any of them has. */
export function planIntents(ws: Workspace, plan: Plan, intents: readonly Intent[]): void {
  throwAll(intents.flatMap((intent) => tryIntent(ws, plan, intent)));
  const [only] = intents;
  if (only?.server && intents.length === 1) plan.state = serverState(ws, only, only.server);
}

/** Adds an intent to the plan, unless it has problems. */
export function tryIntent(ws: Workspace, plan: Plan, asked: Intent): Failure[] {
  const intent = { ...asked, ambiguous: isAmbiguous(ws, asked) };
  const { decisions, problems } = decide(ws, intent);
  problems.push(...decisions.flatMap((decision) => findClash(ws, intent, decision)));
  if (problems.length > 0) return problems;
  const changed = planLock(ws, plan, intent, decisions);
  for (const decision of decisions) planEntry(plan, intent, decision);
  planLedger(ws, plan, intent, decisions);
  advise(ws, plan, intent, decisions, changed);
  return [];
}

/** Some providers merge a project's entry into the user's of the same name. */
function findClash(ws: Workspace, intent: Intent, decision: Decision): Failure[] {
  const { provider, scope } = decision.found.section;
  if (!provider.clash || !writes(decision) || !ws.scopes().includes('project')) return [];
  const other = ws.section(provider.id, scope === 'user' ? 'project' : 'user');
  const theirs =
    other && !(other.file instanceof Failure) ? other.file.planned([...other.container, intent.name]) : undefined;
  const ours = decision.wanted?.entry;
  const reason =
    theirs !== undefined && (scope === 'user' ? provider.clash(ours, theirs) : provider.clash(theirs, ours));
  if (!other || !reason) return [];
  return [
    new Failure(
      'UNSUPPORTED',
      `${intent.name} clashes with the one in ${other.path}: ${reason}.`,
      `Use another name, leave ${provider.id} out of --agents, or take the other out: ${commandFor('remove', { ...intent, scope: other.scope })}`,
    ),
  ];
}

/** A server's place in the lock, redacted, for a diff. */
function showServer(server: Server | undefined): string | undefined {
  return server && outline(redact({ ...toLocked(server), addedAt: undefined }, server.plain)).join('\n');
}

function planLock(ws: Workspace, plan: Plan, { name, scope, server }: Intent, decisions: readonly Decision[]): boolean {
  const { lock } = ws.store(scope);
  const known = lock.get(name);
  if (known === server) return false;
  const [before, after] = [known && toLocked(known), server && toLocked(server)];
  if (same(before, after)) return false;
  lock.set(name, server);
  const adopted = decisions.filter(
    ({ found, action }) => action && (found.state === 'unmanaged' || action === 'adopt'),
  );
  // A lock that was edited by hand may hold a credential, which the history must not.
  plan.servers.push({
    name,
    scope,
    before: redact(before, known?.plain),
    after: server?.enabled ? after : redact(after, server?.plain),
    adopted: adopted.flatMap(({ providers }) => providers),
  });
  const action = known ? (server ? 'update' : 'remove') : 'add';
  plan.records.push({
    name,
    scope,
    kind: 'lock',
    action,
    detail: lock.path,
    sides: () => [showServer(known), showServer(server)],
  });
  // A direct command in a person's own lock has consent, even while it is off.
  const consents = server?.route === 'direct' && server.definition.transport === 'stdio' && scope !== 'project';
  plan.needsConfirmation ||= server?.enabled !== false || consents;
  return true;
}

function planEntry(plan: Plan, { name, scope, server }: Intent, decision: Decision): void {
  const { found, wanted, action, providers } = decision;
  const { file, container, path } = found.section;
  if (!action) return;
  plan.needsConfirmation = true;
  let sides: Plan['actions'][number]['sides'];
  if (edits(decision) && !(file instanceof Failure)) {
    const keyPath = [...container, name];
    file.set(keyPath, wanted?.entry);
    const draw = (entry: unknown): string | undefined =>
      entry === undefined ? undefined : renderEntry(file.options.format, keyPath, entry as Json);
    const ours = found.state === 'clean' || found.state === 'outdated' ? found.actual : wanted?.entry;
    sides = () => [draw(redactForeign(found.actual, ours, server?.plain)), draw(redact(wanted?.entry, server?.plain))];
  }
  for (const [index, provider] of providers.entries()) {
    plan.actions.push({ server: name, scope, provider, action, path, sides: index === 0 ? sides : undefined });
  }
}

function receiptFor({ found, wanted, untouched }: Decision): Receipt[] {
  const { section, receipt } = found;
  if (untouched) return receipt ? [receipt] : [];
  if (!wanted || section.file instanceof Failure) return [];
  const { provider, entry } = wanted;
  const { lockedAs } = section.file.options;
  return [
    {
      provider: provider.id,
      path: section.realPath,
      container: [...section.container],
      digest: digestEntry(provider, entry),
      lockedAs,
    },
  ];
}

/** Takes note of the entries that match the lock, as a clone's do, so that a later pull reads as outdated and not as drift. */
export function planReceipts(ws: Workspace, { name, scope, store, server }: Managed): void {
  const { decisions } = decide(ws, { name, scope, server });
  const noted = decisions.flatMap((decision) =>
    decision.found.state === 'clean' && !decision.found.receipt ? receiptFor(decision) : [],
  );
  if (noted.length > 0) store.ledger.update(name, { receipts: [...(store.ledger.get(name).receipts ?? []), ...noted] });
}

function planLedger(ws: Workspace, plan: Plan, intent: Intent, decisions: readonly Decision[]): void {
  const { name, scope, server } = intent;
  const store = ws.store(scope);
  const receipts = decisions.flatMap(receiptFor);
  // A new lock must not inherit the receipts of one that is gone.
  if (!store.lock.exists || !same(receipts, store.ledger.get(name).receipts ?? []))
    store.ledger.update(name, { receipts });

  // Confirming a plan that writes a direct server is consent to it. Only a command's record adds anything at user scope.
  const consents =
    server?.route === 'direct' &&
    server.enabled &&
    (scope === 'project' ? intent.authored : server.definition.transport === 'stdio' && decisions.some(writes));
  if (consents && !hasRecordedConsent(store, name, server)) giveConsent(ws.host, store, name, server);
  if (server && intent.secrets) keepSecrets(plan, { name, scope, store, server, managed: true }, intent.secrets);
  if (intent.forget) {
    dropSecrets(plan, store, name, () => true);
    if (store.ledger.get(name).consent) store.ledger.update(name, { consent: undefined });
    store.setReview(name, {});
  }
}
