// One name in several places.
import type { Definition, ProviderId, Scope } from '../../../model/definition.js';
import { differences } from '../../../model/json.js';
import { commandFor } from '../../../model/steps.js';
import { inWords } from '../../../model/text.js';
import { coreOf } from '../../../workspace/render.js';
import { type ConfigSection, entryAt } from '../../../workspace/section.js';
import type { Workspace } from '../../../workspace/workspace.js';
import { type AuditedEntry, isOverride } from './entries.js';
import { placeOf, type Report } from './report.js';

/** Within one scope, across providers. */
export function auditDifferences(report: Report, audited: readonly AuditedEntry[]): void {
  const byName = new Map<string, AuditedEntry[]>();
  for (const each of audited) byName.set(each.name, [...(byName.get(each.name) ?? []), each]);
  for (const [name, [first, ...others]] of byName) {
    if (!first) continue;
    const fieldsOf = ({ definition }: AuditedEntry): string[] =>
      differences(comparable(first.definition), comparable(definition));
    const differing = others.filter((other) => fieldsOf(other).length > 0);
    if (differing.length === 0) continue;
    const { scope, provider } = first.section;
    const titles = inWords(differing.map(({ section }) => section.provider.title));
    report.add(
      'different-definitions',
      { server: name, scope },
      `${name} is not the same in ${provider.title} as in ${titles} (${inWords([...new Set(differing.flatMap(fieldsOf))])}).`,
      `Rename one, or overwrite the others with one of them, as in: ${commandFor('import', { name, scope }, '--from', provider.id, '--agents', differing.map(({ section }) => section.provider.id).join())}`,
    );
  }
}

/** Some entries do not tell SSE from HTTP, and the names of headers have no case. */
function comparable(definition: Definition): Definition {
  if (definition.transport === 'stdio') return coreOf(definition);
  const headers = Object.entries(definition.headers).map(([name, value]) => [name.toLowerCase(), value]);
  return coreOf({ ...definition, transport: 'http', headers: Object.fromEntries(headers) });
}

/** Within one provider, across scopes. It counts when either scope was asked about. */
export function auditHiding(ws: Workspace, report: Report, asked: readonly Scope[], ids: readonly ProviderId[]): void {
  for (const id of ids) {
    const sections = ws.scopes().flatMap((scope) => ws.section(id, scope) ?? []);
    for (const [index, wide] of sections.entries()) {
      for (const name of Object.keys(wide.entries)) {
        const narrow = sections.slice(0, index).find((section) => entryAt(section, name) !== undefined);
        if (narrow && (asked.includes(narrow.scope) || asked.includes(wide.scope))) {
          auditPair(ws, report, name, narrow, wide);
        }
      }
    }
  }
}

function auditPair(ws: Workspace, report: Report, name: string, narrow: ConfigSection, wide: ConfigSection): void {
  const { title, clash } = wide.provider;
  const fix = `Rename or remove one of the two. The other is in ${narrow.path}.`;
  const found = clash?.(entryAt(wide, name), entryAt(narrow, name));
  const place = placeOf(wide, name);
  if (found) {
    report.add(
      found.stopsLoading ? 'stops-loading' : 'hidden-name',
      place,
      `${name} is in two scopes. ${found.reason}.`,
      fix,
    );
  } else if (!isOverride(ws, narrow, name)) {
    report.add(
      'hidden-name',
      place,
      `In ${title}, ${name} at ${narrow.scope} scope hides the one at ${wide.scope} scope.`,
      fix,
    );
  }
}
