import { inProviderOrder, type ProviderId, type Scope, type Server } from '../../model/definition.js';
import { attempt, Failure, throwAll } from '../../model/errors.js';
import { buildDefinition, isCommandLine } from '../../model/input.js';
import { same } from '../../model/json.js';
import { needsGuard } from '../../model/references.js';
import { checkNewName, STORED_NAME, usage } from '../../model/rules.js';
import { findSecrets, redactText } from '../../model/secrets.js';
import { commandFor, type Subject } from '../../model/steps.js';
import { counted } from '../../model/text.js';
import type { Intent } from '../../planning/intent.js';
import { moveSecrets } from '../../planning/move-secrets.js';
import type { Change, Plan } from '../../planning/plan.js';
import { planIntents, tryIntent } from '../../planning/planner.js';
import { hasRecordedConsent } from '../../trust/consent.js';
import { type Adoption, adoptionOf, nothingToAdopt, scopeOfEntries } from '../../workspace/adoption.js';
import { resolveAgents, type TargetOptions } from '../../workspace/agents.js';
import { type FoundEntry, foundEntries, unmanagedIn } from '../../workspace/found-entries.js';
import { managedNamed, type Query } from '../../workspace/lookup.js';
import { malformedFiles } from '../../workspace/section.js';
import type { Workspace } from '../../workspace/workspace.js';

export interface ImportOptions extends TargetOptions {
  scope?: Scope;
  from?: ProviderId;
  as?: string;
  /** Put it behind the guard, with its literal secrets in the keyring. */
  toKeyring?: boolean;
  env?: string[];
  headers?: string[];
  plain?: string[];
  allowInsecure?: boolean;
}

export function importOne(query: Query, options: ImportOptions): Change {
  return {
    command: `import ${options.as ?? query.name}`,
    plan(ws, plan) {
      const from = options.from;
      const subject = scopeOfEntries(ws, query, from);
      if (subject)
        return planIntents(ws, plan, [intentFor(ws, plan, subject, foundEntries(ws, subject, from), options)]);
      // Importing twice is no error, and more --agents still copies it.
      const [managed] = managedNamed(ws, query);
      if (!managed) throw nothingToAdopt(ws, query, from);
      if (options.as) {
        throw usage(
          `${managed.name} is managed already, and --as is for unmanaged entries.`,
          'Add the server under its new name, and remove this one.',
        );
      }
      const adoption = {
        definition: managed.server.definition,
        agreeing: [],
        others: [],
        keepsGuard: managed.server.route === 'guarded',
      };
      planIntents(ws, plan, [intentFor(ws, plan, managed, [], options, adoption)]);
    },
  };
}

/** Imports what it can, and lists the rest. It accepts no hand edit, and touches a project only when asked to. */
export function importAll(options: ImportOptions): Change {
  const { scope = 'user' } = options;
  return {
    command: 'import --all',
    plan(ws, plan) {
      const from = options.from;
      const found = unmanagedIn(ws, scope).filter(
        ({ section }) => !from || section.key === ws.section(from, scope)?.key,
      );
      for (const name of new Set(found.map((source) => source.name))) {
        const sources = foundEntries(ws, { name, scope }, from).filter(({ state }) => state === 'unmanaged');
        const chosen = ws.store(scope).lock.get(name) ? { ...options, from: undefined } : options;
        const failure = attempt(() =>
          throwAll(tryIntent(ws, plan, intentFor(ws, plan, { name, scope }, sources, chosen))),
        );
        // These are wrong for every server alike.
        if (failure?.code === 'UNAVAILABLE') throw failure;
        if (failure) {
          plan.skipped.push({
            name: redactText(name),
            scope,
            code: failure.code,
            message: failure.message,
            hint: failure.hint,
          });
        }
      }
      for (const { message } of malformedFiles(ws.sections(scope))) plan.notes.add(message);
      for (const other of options.scope ? [] : ws.scopes().filter((each) => each !== scope)) {
        const left = attempt(() => new Set(unmanagedIn(ws, other).map(({ name }) => name)).size);
        if (typeof left === 'number' && left > 0) {
          plan.notes.add(`Left alone: ${counted(left, 'server')} at ${other} scope. Import with --scope ${other}.`);
        }
      }
    },
  };
}

const idsOf = (sources: readonly FoundEntry[]): ProviderId[] => sources.map(({ section }) => section.provider.id);

/** `settled` stands in for the sources of a name that is imported already. */
function intentFor(
  ws: Workspace,
  plan: Plan,
  subject: Subject,
  sources: FoundEntry[],
  options: ImportOptions,
  settled?: Adoption,
): Intent {
  const { scope } = subject;
  const store = ws.store(scope);
  const name = options.as ?? subject.name;
  const renamed = name !== subject.name;
  const known = store.lock.get(name);
  checkImportedName(subject, name, renamed && known !== undefined);
  const adoption = settled ?? adoptionOf(ws, subject, options.from, known, sources);
  const { definition: found, agreeing, others, keepsGuard } = adoption;

  const plain = [...new Set([...(known?.plain ?? []), ...(options.plain ?? [])])];
  const asked = buildDefinition({ env: options.env, headers: options.headers }, found);
  const { definition, secrets } = moveSecrets(ws.host, name, found, asked, {
    plain,
    toKeyring: options.toKeyring === true,
  });
  if (!options.toKeyring && !same(definition, asked)) {
    plan.notes.add(`${name} now reads its secret from the environment. Set that wherever the agents start.`);
  }
  if (options.toKeyring && !keepsGuard) {
    plan.notes.add(`${name} offers no tools until you have reviewed it, and undo cannot take the guard away again.`);
  }
  const copies = options.agents === undefined ? [] : resolveAgents(ws, options.agents, scope);
  if (
    found.transport === 'stdio' &&
    isCommandLine(found.command) &&
    copies.some((id) => !idsOf(agreeing).includes(id))
  ) {
    throw new Failure(
      'UNSUPPORTED',
      `${subject.name} has its arguments inside its command, which other agents would not start.`,
      'Import it without --agents, then give it --command and --arg with update.',
    );
  }
  const unmanaged = others.filter(({ state }) => state === 'unmanaged');
  // Another definition is overwritten only where the person names both the one to keep and the agent to change.
  const replaced = unmanaged.filter(({ section }) => options.from && !renamed && copies.includes(section.provider.id));
  throwAll(replaced.filter(({ entry }) => findSecrets(entry, plain).length > 0).map(wouldLoseSecret));
  for (const source of renamed ? agreeing : unmanaged) {
    const fate = replaced.includes(source)
      ? 'is overwritten, and undo cannot bring it back'
      : 'stays as it is, unmanaged';
    plan.notes.add(`${subject.name} in ${source.section.path} ${fate}.`);
  }

  const server: Server = {
    definition,
    route: options.toKeyring || keepsGuard || needsGuard(definition) ? 'guarded' : 'direct',
    enabled: sources.length > 0 || known?.enabled === true,
    targets: inProviderOrder([...(known?.targets ?? []), ...idsOf(agreeing), ...copies]),
    addedAt: known?.addedAt ?? new Date().toISOString(),
    plain,
    allowInsecure: options.allowInsecure || known?.allowInsecure === true,
  };
  const [provider] = idsOf(agreeing);
  return {
    name,
    scope,
    server,
    secrets,
    adopt: renamed ? [] : idsOf([...agreeing, ...replaced]),
    allowUnavailable: options.allowUnavailable,
    // What the person changes on top of an entry that they consented to is their own.
    authored:
      scope === 'project' &&
      hasRecordedConsent(store, subject.name, { definition: found, route: keepsGuard ? 'guarded' : 'direct', plain }),
    source: provider && { name: subject.name, provider },
  };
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
