// Whole files: those that cannot be read, and servers in places where their agent never looks.
import path from 'node:path';
import { attempt, Failure } from '../../../model/errors.js';
import { containedEntries, entriesAt, type LooseEntry } from '../../../workspace/loose-entries.js';
import type { ConfigSection } from '../../../workspace/section.js';
import type { Workspace } from '../../../workspace/workspace.js';
import { type Check, type Place, placeOf, type Report } from './report.js';
import { auditSecrets } from './secrets.js';

export function auditFile(ws: Workspace, report: Report, section: ConfigSection): void {
  const { provider, file, container } = section;
  if (file instanceof Failure) {
    report.add('malformed-file', placeOf(section), file.message, file.hint);
    report.skip(`The entries in ${section.path}`, 'The file cannot be read.');
    return;
  }
  const cause = file.bytes && provider.pitfalls?.rejectsFile?.(file.bytes);
  if (cause) {
    const message = `${provider.title} refuses this file, and does not start: ${cause}.`;
    report.add('rejected-file', placeOf(section), message, 'Fix that in an editor, and save it as plain UTF-8.');
  }
  // The local scope of Claude Code is a corner of the user's file, whose top level is not this section's.
  if (container.length > 1) return;

  const root = attempt(() => file.get([]));
  // In a file of general settings, a `command` or `url` at the top level means something else.
  const unwrapped = /mcp/.test(path.basename(section.path)) ? entriesAt(root, []) : [];
  const isRead = (key: string | undefined): boolean =>
    ws.sections(section.scope).some((each) => each.realPath === section.realPath && each.container[0] === key);
  for (const stray of [...containedEntries(ws.host, root), ...unwrapped]) {
    if (isRead(stray.container[0])) continue;
    const where = stray.container.length > 0 ? `under "${stray.container.join('.')}"` : 'at the top level';
    reportStray(ws, report, 'unread-key', placeOf(section), stray, [
      `${stray.name} stands ${where}, where ${provider.title} never looks.`,
      `Move it under "${container.join('.')}", or delete it.`,
    ]);
  }
}

export function auditUnreadFiles(ws: Workspace, report: Report, section: ConfigSection): void {
  const { provider, scope } = section;
  if (scope === 'local') return;
  const files = provider.pitfalls?.unreadFiles?.(ws.host, scope === 'project' ? ws.project : undefined) ?? [];
  for (const file of files) {
    if (attempt(() => ws.draft.realPath(file)) === section.realPath) continue;
    for (const stray of containedEntries(ws.host, ws.peek(file, 'jsonc', []))) {
      reportStray(ws, report, 'unread-file', { ...placeOf(section), path: file }, stray, [
        `${stray.name} is in a file in which ${provider.title} never looks for servers.`,
        `Move it to ${section.path}, or delete it.`,
      ]);
    }
  }
}

/** Servers that the agent may load, but that are not ours to judge from here. A secret is one wherever it stands. */
export function auditElsewhere(ws: Workspace, report: Report, section: ConfigSection): void {
  const { provider, file } = section;
  if (section.scope !== 'user' || file instanceof Failure) return;
  const auditOnlySecrets = (path: string, entries: readonly LooseEntry[], why: string): void => {
    for (const { name, entry } of entries) {
      auditSecrets(ws, report, { ...placeOf(section, name), path }, entry, 'by-hand');
      report.skip(`Other servers in ${path}, but for their secrets`, why);
    }
  };
  for (const other of provider.pitfalls?.otherFiles?.(ws.host) ?? []) {
    if (attempt(() => ws.draft.realPath(other)) === section.realPath) continue;
    auditOnlySecrets(
      other,
      containedEntries(ws.host, ws.peek(other, 'jsonc', [])),
      `agents-pack manages ${section.path}.`,
    );
  }
  const root = provider.pitfalls?.otherContainers && attempt(() => file.get([]));
  const inProjects = provider.pitfalls
    ?.otherContainers?.(root, ws.project)
    .flatMap((container) => entriesAt(root, container));
  auditOnlySecrets(section.path, inProjects ?? [], 'They belong to other projects. Run doctor in each.');
}

function reportStray(
  ws: Workspace,
  report: Report,
  check: Check,
  file: Place,
  { name, entry }: LooseEntry,
  words: [message: string, fix: string],
): void {
  const place = { ...file, server: name };
  report.add(check, place, ...words);
  auditSecrets(ws, report, place, entry, 'by-hand');
}
