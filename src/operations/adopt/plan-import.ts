// From the entries of one name to the plan that adopts them.

import type { ProviderId, Scope, Server } from '../../model/definition.js';
import { Failure, throwAll } from '../../model/errors.js';
import { buildDefinition, isCommandLine } from '../../model/input.js';
import { same } from '../../model/json.js';
import { mayAskForLogin } from '../../model/login.js';
import { needsGuard } from '../../model/references.js';
import { checkNewName, STORED_NAME, secretValuesIn, usage } from '../../model/rules.js';
import { findSecrets, isMovable, type Secret } from '../../model/secrets.js';
import { commandFor, type Subject } from '../../model/steps.js';
import { type ChoiceOptions, choicesOf } from '../../planning/choices.js';
import { joinPlans, type Plan } from '../../planning/plan.js';
import { plansOrThrow, tryOrder } from '../../planning/planner.js';
import { commandsOf, hasRecordedConsent } from '../../trust/consent.js';
import { consentRequired } from '../../trust/readiness.js';
import { type Adoption, adoptionOf, withAdoptedCwd } from '../../workspace/adoption.js';
import { type FoundEntry, isOrphanedGuard, providersOf } from '../../workspace/found-entries.js';
import { isTurnedOff } from '../../workspace/render.js';
import type { Workspace } from '../../workspace/workspace.js';
import { planRecovery } from './recover.js';
import { referToSecrets } from './source-secrets.js';

export interface ImportOptions extends ChoiceOptions {
  scope?: Scope;
  from?: ProviderId;
  as?: string;
  env?: string[];
  headers?: string[];
  /** It is imported by `--all`, and not by its name. */
  isOneOfAll?: boolean;
}

/** With no entries, it applies the options to the server that is managed already. */
export function planImport(
  ws: Workspace,
  subject: Subject,
  entries: readonly FoundEntry[],
  options: ImportOptions,
): Plan {
  const { scope } = subject;
  const { allowUnavailable } = options;
  const store = ws.store(scope);
  const name = options.as ?? subject.name;
  const renamed = name !== subject.name;
  const known = store.lock.get(name);
  checkImportedName(subject, name, renamed && known !== undefined);
  const orphans = known || renamed ? [] : entries.filter(({ section }) => isOrphanedGuard(ws, section, name));
  if (orphans.length > 0) return planRecovery(ws, subject, orphans, options);

  const adoption =
    known && entries.length === 0 ? adoptionOfLock(known) : adoptionOf(ws, subject, options.from, known, entries);
  const { definition: found, agreeing, others } = adoption;
  const plain = [...(known?.plain ?? []), ...(options.plain ?? [])];
  // Its agents may be logged in to it, and the guard would not be. And it has no secret for the keyring.
  const keepsLogins =
    options.isOneOfAll &&
    options.toKeyring &&
    !adoption.isGuard &&
    known?.route !== 'guarded' &&
    mayAskForLogin(found) &&
    !needsGuard(found) &&
    findSecrets(found, plain).length === 0;
  const toKeyring = options.toKeyring && !keepsLogins;
  const choices = choicesOf(ws, scope, { ...options, toKeyring, route: toKeyring ? 'guarded' : options.route });
  const copies = choices.agents ?? [];
  checkCopies(subject, adoption, copies, choices.route !== undefined);

  const asked = buildDefinition({ env: options.env, headers: options.headers }, found);
  const held = secretValuesIn(known?.definition);
  // The transition moves it to the keyring; or the lock has it already.
  const stays = (secret: Secret): boolean => (toKeyring && isMovable(secret)) || held.includes(secret.value);
  const { definition, secrets } = referToSecrets(ws.host, name, { found, asked }, plain, stays);

  const unmanaged = others.filter(({ state }) => state === 'unmanaged');
  // Another definition is overwritten only where the person names both the one to keep and the agent to change.
  const replaced = unmanaged.filter(({ section }) => options.from && !renamed && copies.includes(section.provider.id));
  throwAll(replaced.filter(({ entry }) => findSecrets(entry, plain).length > 0).map(wouldLoseSecret));

  // What the person changes on top of an entry that they consented to is their own.
  const consented =
    scope === 'project' &&
    hasRecordedConsent(store, subject.name, {
      definition: found,
      route: adoption.isGuard ? 'guarded' : 'direct',
      plain,
    });
  const from = providersOf(agreeing);
  const addsCode = commandsOf(asked).some((command) => !commandsOf(found).includes(command));
  const outcome = tryOrder(ws, {
    name,
    scope,
    request: {
      kind: 'adopt',
      definition: withAdoptedCwd(definition, adoption, known),
      from,
      addsCode,
      consented,
      choices,
    },
    handling: { adopt: renamed ? [] : providersOf([...agreeing, ...replaced]), allowUnavailable },
    secrets,
  });
  // At project scope it is the entry that needs consent, since the lock does not have it yet.
  const forEntry = (problem: Failure): Failure =>
    problem.code === 'CONSENT_REQUIRED' && scope === 'project' && !consented && from[0]
      ? consentRequired(subject, from[0])
      : problem;
  const plans = plansOrThrow([Array.isArray(outcome) ? outcome.map(forEntry) : outcome]);

  const notes = [
    !same(definition, asked) &&
      `${name} now reads its secret from the environment. Set that wherever the agents start.`,
    keepsLogins &&
      `${name} stays direct, since its agents may be logged in to it. To guard it, with one login for all: ${commandFor('update', subject, '--guard')}`,
    toKeyring && known?.route !== 'guarded' && `${name} offers no tools until you have reviewed it.`,
    known?.route === 'guarded' &&
      !choices.route &&
      !adoption.isGuard &&
      `${name} stays guarded, so the guard takes its entry's place.`,
    known?.enabled === false && entries.length > 0 && `${name} stays off, so its entry goes until you enable it.`,
    ...(renamed ? agreeing : unmanaged).map(
      (entry) =>
        `${subject.name} in ${entry.section.path} ${replaced.includes(entry) ? 'is overwritten' : 'stays as it is, unmanaged'}.`,
    ),
  ];
  return joinPlans([{ notes: notes.filter((note) => typeof note === 'string') }, ...plans]);
}

function adoptionOfLock({ definition, route }: Server): Adoption {
  return { definition, agreeing: [], others: [], isGuard: route === 'guarded' };
}

function checkCopies(
  { name }: Subject,
  { definition, agreeing }: Adoption,
  copies: readonly ProviderId[],
  routeGiven: boolean,
): void {
  if (copies.every((id) => providersOf(agreeing).includes(id))) return;
  const [source] = agreeing;
  if (source && !routeGiven && agreeing.every(({ entry }) => isTurnedOff(entry))) {
    throw new Failure(
      'CONSENT_REQUIRED',
      `${name} is switched off in ${source.section.provider.title}, and would be on in the other agents.`,
      'Import it without --agents; or, if you mean that, import it by name with --direct or --guard.',
    );
  }
  if (definition.transport !== 'stdio' || !isCommandLine(definition.command)) return;
  throw new Failure(
    'UNSUPPORTED',
    `${name} has its arguments inside its command, which other agents would not start.`,
    'Import it without --agents, then give it --command, --arg and --direct with update.',
  );
}

function checkImportedName(subject: Subject, name: string, taken: boolean): void {
  if (name !== subject.name) checkNewName(name);
  if (taken) throw new Failure('OWNERSHIP_CONFLICT', `${name} is already managed.`, 'Choose another name for --as.');
  if (!STORED_NAME.test(name)) {
    throw usage('A lock cannot hold that name.', `Give it another: ${commandFor('import', subject, '--as', 'NAME')}`);
  }
}

function wouldLoseSecret({ name, section }: FoundEntry): Failure {
  return new Failure(
    'LITERAL_SECRET',
    `${name} in ${section.path} holds a literal secret, which overwriting it would destroy.`,
    `Take that entry out by hand, or leave ${section.provider.id} out of --agents.`,
  );
}
