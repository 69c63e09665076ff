// A project's override: our own mark, which the guard obeys, and the name in each provider's list of servers that are off.

import type { Server } from '../model/definition.js';
import { Failure } from '../model/errors.js';
import type { Json } from '../model/json.js';
import { commandFor } from '../model/steps.js';
import { inWords } from '../model/text.js';
import { PROVIDERS } from '../providers/index.js';
import type { ConfigSection } from '../workspace/section.js';
import type { Workspace } from '../workspace/workspace.js';
import type { Intent } from './intent.js';
import { joinPlans, type Plan } from './plan.js';

export function planOverride(ws: Workspace, intent: Intent): Partial<Plan> {
  const { name, kind, before, after } = intent;
  const off = after.offInProject;
  const changed = before.offInProject !== off;
  const gained = after.server?.targets.filter((id) => !before.server?.targets.includes(id)) ?? [];
  const rerouted = before.server?.route !== after.server?.route;
  if (kind !== 'override' && !changed && !(off && (gained.length > 0 || rerouted))) return {};

  const notes = off && after.server ? unableNotes(intent, after.server) : [];
  if (changed) ws.store('local').ledger.update(name, { offHere: off });
  const detail = `${off ? 'off' : 'on'} in this project`;
  const listed = !off ? undefined : changed || kind === 'override' ? after.server?.targets : gained;
  return joinPlans([
    { notes, records: changed ? [{ name, scope: 'local', kind: 'lock', action: 'update', detail }] : [] },
    ...ws.sections('local', listed).map((section) => planOffList(ws, section, name, off)),
  ]);
}

/** Names the agents in which a direct server stays on. Refuses a new override that would do nothing. */
function unableNotes(intent: Intent, { route, targets }: Server): string[] {
  const unable = route === 'guarded' ? [] : targets.filter((id) => !PROVIDERS[id].offList);
  if (unable.length === 0) return [];
  const problem = `${inWords(unable.map((id) => PROVIDERS[id].title))} cannot turn ${intent.name} off for one project.`;
  const wayOut = `The guard can: ${commandFor('update', intent, '--guard')}`;
  if (intent.kind === 'override' && unable.length === targets.length) throw new Failure('UNSUPPORTED', problem, wayOut);
  return [`${problem} It stays on there. ${wayOut}`];
}

function planOffList(
  ws: Workspace,
  { provider, file, path }: ConfigSection,
  name: string,
  off: boolean,
): Partial<Plan> {
  const keyPath = ws.project && provider.offList?.(ws.project);
  if (!keyPath) return {};
  if (file instanceof Failure) throw file;
  const names = file.planned(keyPath) ?? [];
  if (!Array.isArray(names)) {
    throw new Failure(
      'MALFORMED_STATE',
      `${keyPath.at(-1)} in ${path} is not a list.`,
      'Fix the file, then run the command again.',
    );
  }
  if (names.includes(name) === off) return {};
  const after: Json[] = off ? [...names, name] : names.filter((each) => each !== name);
  file.set(keyPath, after);
  const draw = (list: unknown): string => `${keyPath.at(-1)}: ${JSON.stringify(list)}`;
  const sides = { of: 'text', before: draw(names), after: draw(after) } as const;
  return {
    actions: [{ server: name, scope: 'local', provider: provider.id, action: 'update', path, sides }],
    restart: [provider.id],
  };
}
