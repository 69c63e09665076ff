import { attempt, Failure } from '../../model/errors.js';
import { same } from '../../model/json.js';
import { checkPlainNames, meantIn } from '../../model/plain.js';
import { usage } from '../../model/rules.js';
import { redactText } from '../../model/secrets.js';
import { commandFor, type Subject } from '../../model/steps.js';
import { counted } from '../../model/text.js';
import { type Change, joinPlans, type Plan } from '../../planning/plan.js';
import { withState } from '../../planning/planner.js';
import { adoptionOf, nothingToAdopt, scopeOfEntries } from '../../workspace/adoption.js';
import { type FoundEntry, foundEntries, unmanagedIn } from '../../workspace/found-entries.js';
import { managedNamed, type Query } from '../../workspace/lookup.js';
import { malformedFiles } from '../../workspace/section.js';
import type { Workspace } from '../../workspace/workspace.js';
import { type ImportOptions, planImport } from './plan-import.js';

export function importOne(query: Query, options: ImportOptions): Change {
  const { from, as } = options;
  return {
    command: `import ${as ?? query.name}`,
    plan(ws) {
      const found = scopeOfEntries(ws, query, from);
      // Importing twice is no error, and more --agents still copies it.
      const subject = found ?? managedNamed(ws, query)[0];
      if (!subject) throw nothingToAdopt(ws, query, from);
      if (!found && as) {
        throw usage(
          `${subject.name} is managed already, and --as is for unmanaged entries.`,
          'Add the server under its new name, and remove this one.',
        );
      }
      const entries = found ? foundEntries(ws, subject, from) : [];
      checkPlainNames(
        options.plain ?? [],
        entries.map(({ entry }) => entry),
      );
      const plan = planImport(ws, subject, entries, options);
      return withState(ws, plan, { name: as ?? subject.name, scope: subject.scope });
    },
  };
}

/** Imports what it can, and lists the rest. It accepts no hand edit, and touches a project only when asked to. */
export function importAll(options: ImportOptions): Change {
  const { scope = 'user', from } = options;
  return {
    command: 'import --all',
    plan(ws) {
      const found = unmanagedIn(ws, scope).filter(
        ({ section }) => !from || section.key === ws.section(from, scope)?.key,
      );
      const servers = [...new Set(found.map(({ name }) => name))].map((name) => ({
        name,
        entries: foundEntries(ws, { name, scope }, from).filter(({ state }) => state === 'unmanaged'),
      }));
      const { plainFor, notes } = shareOut(
        options.plain ?? [],
        servers.flatMap(({ entries }) => entries),
      );
      const plans = servers.map(({ name, entries }): Partial<Plan> => {
        const chosen = {
          ...options,
          from: ws.store(scope).lock.get(name) ? undefined : from,
          plain: plainFor(entries),
          isOneOfAll: true,
        };
        const plan = attempt(() => {
          checkLeavesServerAlone(ws, { name, scope }, entries);
          return planImport(ws, { name, scope }, entries, chosen);
        });
        if (!(plan instanceof Failure)) return plan;
        // That is wrong for every server alike.
        if (plan.code === 'UNAVAILABLE') throw plan;
        return {
          skipped: [{ name: redactText(name), scope, code: plan.code, message: plan.message, hint: plan.hint }],
        };
      });
      const malformed = malformedFiles(ws.sections(scope)).map(({ message }) => message);
      return joinPlans([...plans, { notes: [...notes, ...malformed, ...(options.scope ? [] : otherScopeNotes(ws))] }]);
    },
  };
}

/** Gives each name from `--plain` to those servers alone that it can have been meant for. */
function shareOut(
  plain: readonly string[],
  entries: readonly FoundEntry[],
): { plainFor: (own: readonly FoundEntry[]) => string[]; notes: string[] } {
  checkPlainNames(
    plain,
    entries.map(({ entry }) => entry),
  );
  const definitions = entries.flatMap(({ definition }) => (definition instanceof Failure ? [] : [definition]));
  const shares = plain.map((name) => ({ name, takers: new Set<unknown>(meantIn(name, definitions)) }));
  return {
    plainFor: (own) =>
      shares.filter(({ takers }) => own.some(({ definition }) => takers.has(definition))).map(({ name }) => name),
    notes: shares
      .filter(({ takers }) => takers.size === 0)
      .map(
        ({ name }) => `--plain ${name} does not single out a value here, and was not used. Import its server by name.`,
      ),
  };
}

/** Nobody named this server, so adopting an entry must neither take that entry away nor void the server's approval. */
function checkLeavesServerAlone(ws: Workspace, subject: Subject, entries: readonly FoundEntry[]): void {
  const known = ws.store(subject.scope).lock.get(subject.name);
  const [first] = entries;
  if (!known || !first || (known.enabled && known.route === 'direct')) return;
  if (known.enabled && same(adoptionOf(ws, subject, undefined, known, entries).definition, known.definition)) return;
  const why = known.enabled
    ? 'has other settings there, which would need a new approval'
    : 'is off, so its entry there would go';
  throw new Failure(
    'OWNERSHIP_CONFLICT',
    `${subject.name} is in ${first.section.path} too. The managed one ${why}.`,
    `To adopt it all the same: ${commandFor('import', subject, '--from', first.section.provider.id)}`,
  );
}

function otherScopeNotes(ws: Workspace): string[] {
  return ws.scopes().flatMap((scope) => {
    const left = scope !== 'user' && attempt(() => new Set(unmanagedIn(ws, scope).map(({ name }) => name)).size);
    return typeof left === 'number' && left > 0
      ? [`Left alone: ${counted(left, 'server')} at ${scope} scope. Import with --scope ${scope}.`]
      : [];
  });
}
