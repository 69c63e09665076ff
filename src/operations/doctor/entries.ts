// Each entry of one file: would its agent load it?
import { type Definition, mapTexts } from '../../model/definition.js';
import { attempt, Failure } from '../../model/errors.js';
import { isRecord } from '../../model/json.js';
import { commandFor } from '../../model/steps.js';
import type { Entry } from '../../providers/provider.js';
import { describeField } from '../../providers/shared/misfit.js';
import { looksLikeEntry } from '../containers.js';
import { isGuardDefinition } from '../guard-entry.js';
import { inspect } from '../inspect.js';
import type { Managed } from '../lookup.js';
import { entryAt, type Site, type Workspace } from '../workspace.js';
import { auditDefinition, auditGuard } from './definitions.js';
import { placeOf, type Report } from './report.js';
import { auditSecrets } from './secrets.js';

/** The server that one entry stands for. */
export interface Reading {
  name: string;
  site: Site;
  definition: Definition;
}

export function auditEntries(ws: Workspace, report: Report, site: Site, managed: readonly Managed[]): Reading[] {
  return Object.entries(site.entries).flatMap(([name, entry]) => {
    const { scope, provider } = site;
    const place = placeOf(site, name);
    const server = managed.find((each) => each.name === name)?.server;
    const state = server && inspect(ws, site, name).state;
    const ours = state === 'clean' || state === 'outdated';
    const definition = readEntry(ws, report, site, name);
    auditSecrets(ws, report, place, definition ?? entry, definition && !ours ? 'import' : 'by-hand', server?.plain);
    if (!definition) return [];

    const waiting = scope === 'project' && provider.awaitsTrust?.(ws.host, scope, ws.project, ws.peek, name);
    if (waiting) report.skip(`Whether ${provider.title} loads ${site.path}`, waiting);
    if (isGuardDefinition(definition)) {
      auditGuard(ws, report, { name, scope, place, definition, server, on: true });
      return server ? [{ name, site, definition: server.definition }] : [];
    }
    // What we wrote was audited once already, as the lock's definition.
    if (ours && server) return [{ name, site, definition: server.definition }];
    auditSpelling(report, { name, site, definition });
    auditDefinition(ws, report, { name, scope, place, definition, on: !provider.pitfalls?.isOff?.(entry as Entry) });
    return [{ name, site, definition }];
  });
}

/** A project's entry that only changes settings of the user's, in a provider that merges the two. */
export function isOverride(ws: Workspace, site: Site, name: string): boolean {
  const entry = entryAt(site, name);
  const merges = site.scope === 'project' && site.provider.clash !== undefined;
  const user = merges && ws.site(site.provider.id, 'user');
  return !!user && isRecord(entry) && !looksLikeEntry(entry) && entryAt(user, name) !== undefined;
}

function readEntry(ws: Workspace, report: Report, site: Site, name: string): Definition | undefined {
  if (isOverride(ws, site, name)) return undefined;
  const { provider } = site;
  const entry = entryAt(site, name);
  const place = placeOf(site, name);
  const opaque = isRecord(entry) && provider.pitfalls?.isOpaque?.(name, entry as Entry);
  if (opaque) {
    report.skip(`${name} in ${site.path}`, `We cannot judge it: ${opaque}.`);
    return undefined;
  }
  const refusal = provider.refusesName?.(name);
  if (refusal) report.add('skipped-entry', place, `${name} never starts: ${refusal}.`, 'Rename the entry by hand.');

  const definition = attempt(() => provider.decode(entry));
  if (definition instanceof Failure) {
    const fatal = provider.pitfalls?.allOrNothing;
    const effect =
      fatal && !definition.message.includes('loading')
        ? ` One bad entry stops ${provider.title} from loading any server.`
        : '';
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
    const fix = `Mend the entry by hand, or let the guard stand in: ${commandFor('import', { name, scope: site.scope }, '--guard')}`;
    report.add('skipped-entry', place, `${name}: ${honoured.message}`, fix);
  }
  return definition;
}

/** Another agent's spelling of a variable arrives as it is written. In an argument, a shell may be meant to expand it. */
function auditSpelling(report: Report, { name, site, definition }: Reading): void {
  const hasShell =
    definition.transport === 'stdio' && definition.args.some((arg) => /^(?:-\w*c|\/c|-Command)$/i.test(arg));
  mapTexts(definition, (text, field, key) => {
    if ((field === 'args' && hasShell) || !/\$\$\{\w+\}|\{env:\w+\}/.test(text)) return text;
    report.add(
      'unexpanded-reference',
      placeOf(site, name),
      `In ${name}, ${describeField(field, key)} holds a reference in a spelling that ${site.provider.title} does not expand.`,
      `Spell it as ${site.provider.title} does; or delete the entry, and let "agents-pack mcp add" write it.`,
    );
    return text;
  });
}
