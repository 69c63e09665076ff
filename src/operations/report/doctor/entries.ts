// Each entry of one file: would its agent load it?

import { type Definition, mapTexts } from '../../../model/definition.js';
import { attempt, Failure } from '../../../model/errors.js';
import { isRecord } from '../../../model/json.js';
import { commandFor } from '../../../model/steps.js';
import { shellLine } from '../../../model/text.js';
import type { Entry } from '../../../providers/provider.js';
import { describeField } from '../../../providers/shared/unsupported.js';
import { isOrphanedGuard } from '../../../workspace/found-entries.js';
import { isGuardDefinition } from '../../../workspace/guard-entry.js';
import { orphanStep } from '../../../workspace/history.js';
import { inspect } from '../../../workspace/inspect.js';
import type { Managed } from '../../../workspace/lookup.js';
import { looksLikeEntry } from '../../../workspace/loose-entries.js';
import { type ConfigSection, entryAt } from '../../../workspace/section.js';
import type { Workspace } from '../../../workspace/workspace.js';
import { auditDefinition, auditGuard } from './definitions.js';
import { placeOf, type Report } from './report.js';
import { auditSecrets } from './secrets.js';

/** The server that one entry stands for. */
export interface AuditedEntry {
  name: string;
  section: ConfigSection;
  definition: Definition;
}

export function auditEntries(
  ws: Workspace,
  report: Report,
  section: ConfigSection,
  managed: readonly Managed[],
): AuditedEntry[] {
  return Object.entries(section.entries).flatMap(([name, entry]) => {
    const { scope, provider } = section;
    const place = placeOf(section, name);
    const server = managed.find((each) => each.name === name)?.server;
    const state = server && inspect(ws, section, name).state;
    const ours = state === 'clean' || state === 'outdated';
    const definition = readEntry(ws, report, section, name);
    auditSecrets(ws, report, place, definition ?? entry, definition && !ours ? 'import' : 'by-hand', server?.plain);
    if (!definition) return [];

    const waiting = scope === 'project' && provider.awaitsTrust?.(ws.host, scope, ws.project, ws.peek, name);
    if (waiting) report.skip(`Whether ${provider.title} loads ${section.path}`, waiting);
    if (isGuardDefinition(definition)) {
      if (attempt(() => isOrphanedGuard(ws, section, name)) === true) {
        const { why, argv } = orphanStep(ws, { name, scope });
        const fix = `${why}: ${shellLine(argv)}`;
        report.add(
          'orphaned-guard',
          place,
          `${name} starts the guard, but the lock has no such server, so it offers no tools.`,
          fix,
        );
      }
      auditGuard(ws, report, { name, scope, place, definition, server, on: true });
      return server ? [{ name, section, definition: server.definition }] : [];
    }
    // What we wrote was audited once already, as the lock's definition.
    if (ours && server) return [{ name, section, definition: server.definition }];
    auditSpelling(report, { name, section, definition });
    auditDefinition(ws, report, { name, scope, place, definition, on: !provider.pitfalls?.isOff?.(entry as Entry) });
    return [{ name, section, definition }];
  });
}

/** A project's entry that only changes settings of the user's, in a provider that merges the two. */
export function isOverride(ws: Workspace, section: ConfigSection, name: string): boolean {
  const entry = entryAt(section, name);
  const merges = section.scope === 'project' && section.provider.clash !== undefined;
  const user = merges && ws.section(section.provider.id, 'user');
  return !!user && isRecord(entry) && !looksLikeEntry(entry) && entryAt(user, name) !== undefined;
}

function readEntry(ws: Workspace, report: Report, section: ConfigSection, name: string): Definition | undefined {
  if (isOverride(ws, section, name)) return undefined;
  const { provider } = section;
  const entry = entryAt(section, name);
  const place = placeOf(section, name);
  const opaque = isRecord(entry) && provider.pitfalls?.isOpaque?.(name, entry as Entry);
  if (opaque) {
    report.skip(`${name} in ${section.path}`, `We cannot judge it: ${opaque}.`);
    return undefined;
  }
  const refusal = provider.refusesName?.(name);
  if (refusal) report.add('skipped-entry', place, `${name} never starts: ${refusal}.`, 'Rename the entry by hand.');

  const definition = attempt(() => provider.decode(entry));
  if (definition instanceof Failure) {
    const fatal = provider.pitfalls?.allOrNothing;
    const effect = fatal ? ` One bad entry stops ${provider.title} from loading any server.` : '';
    report.add(
      fatal ? 'stops-loading' : 'skipped-entry',
      place,
      `${name}: ${definition.message}${effect}`,
      definition.hint,
    );
    return undefined;
  }
  // An agent may load an entry, and still not honour it.
  const honoured = attempt(() => provider.encode(definition));
  if (honoured instanceof Failure) {
    const fix = `Fix the entry by hand, or let the guard stand in: ${commandFor('import', { name, scope: section.scope }, '--guard')}`;
    report.add('skipped-entry', place, `${name}: ${honoured.message}`, fix);
  }
  return definition;
}

/** Another agent's spelling of a variable arrives as it is written. In an argument, a shell may be meant to expand it. */
function auditSpelling(report: Report, { name, section, definition }: AuditedEntry): void {
  const hasShell =
    definition.transport === 'stdio' && definition.args.some((arg) => /^(?:-\w*c|\/c|-Command)$/i.test(arg));
  mapTexts(definition, (text, field, key) => {
    if ((field === 'args' && hasShell) || !/\$\$\{\w+\}|\{env:\w+\}/.test(text)) return text;
    report.add(
      'unexpanded-reference',
      placeOf(section, name),
      `In ${name}, ${describeField(field, key)} holds a reference in a spelling that ${section.provider.title} does not expand.`,
      `Spell it as ${section.provider.title} does; or delete the entry, and let "agents-pack mcp add" write it.`,
    );
    return text;
  });
}
