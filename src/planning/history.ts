// What the history keeps of a change, so that it can be undone. Secrets are left out.

import type { Server } from '../model/definition.js';
import { attempt, Failure } from '../model/errors.js';
import { findSecrets } from '../model/secrets.js';
import type { Provider } from '../providers/provider.js';
import type { KeptEntry, ServerChange } from '../state/history-format.js';
import { type LockedServer, toLocked } from '../state/locked-server.js';
import type { Host } from '../system/host.js';
import { lastKnownServer } from '../workspace/history.js';
import { digestEntry } from '../workspace/render.js';
import { placeOfSection } from '../workspace/section.js';
import type { Workspace } from '../workspace/workspace.js';
import { type Decision, edits } from './decide.js';
import type { Intent } from './intent.js';
import { isMovable, moveToVariables } from './literal-secrets.js';
import type { Plan } from './plan.js';

/** Adds the plan's changes to the history, or takes off those that it undoes. */
export function planHistory(ws: Workspace, command: string, { history: servers, undoes }: Plan): Partial<Plan> {
  for (const record of undoes ?? []) ws.history().remove(record);
  // An undo is itself no change to be undone.
  if (undoes || servers.length === 0) return {};
  const history = ws.history();
  // One record for each lock, so that a change to the user's can be undone from any folder.
  const roots = new Set(servers.map(({ scope }) => ws.rootOf(scope)));
  const at = new Date().toISOString();
  for (const root of roots)
    history.add({ at, command, root, servers: servers.filter(({ scope }) => ws.rootOf(scope) === root) });
  return {
    notes: history.damage
      ? [`The history was damaged, and starts afresh. The old file is kept as ${history.setAsideAs}.`]
      : [],
  };
}

/** A server as the history spells it, and the secrets that it leaves out, by the variables in their places. */
export function forHistory(name: string, server: Server): { locked: LockedServer; secrets: Map<string, string> } {
  const { value: definition, secrets } = moveToVariables(name, server.definition, server.plain);
  return { locked: toLocked({ ...server, definition }), secrets };
}

export function historyOf(
  ws: Workspace,
  intent: Intent,
  decisions: readonly Decision[],
  lockChanged: boolean,
): ServerChange[] {
  const { name, scope, kind, before, after } = intent;
  const offHere = before.offInProject === after.offInProject ? undefined : after.offInProject;
  if (kind === 'override') return offHere === undefined ? [] : [{ name, scope: 'local', offHere }];
  if (!lockChanged && offHere === undefined && !decisions.some((each) => edits(each) || each.action === 'adopt'))
    return [];

  // A server that its lock has lost is still in our care until its entries go.
  const earlier = before.server ?? (after.server ? undefined : lastKnownServer(ws, intent));
  const from = earlier && forHistory(name, earlier);
  const to = after.server === earlier ? from : after.server && forHistory(name, after.server);
  const adopted = decisions.filter(({ action }) => action === 'adopt').flatMap(({ providers }) => providers);
  const entries = decisions.filter(edits).flatMap((decision) => keptEntry(ws, intent, decision, lockChanged));
  return [
    {
      name,
      scope,
      before: from?.locked,
      after: to?.locked,
      variables: filledList([...(from?.secrets.keys() ?? [])]),
      offHere,
      project: offHere === undefined ? undefined : ws.project?.root,
      adopted: filledList(adopted),
      entries: filledList(entries),
    },
  ];
}

const filledList = <T>(list: T[]): T[] | undefined => (list.length > 0 ? list : undefined);

/** Nothing, where restoring the lock brings the entry back. */
function keptEntry(ws: Workspace, intent: Intent, { found }: Decision, lockChanged: boolean): KeptEntry[] {
  const { section, state, actual, receipt } = found;
  if (state === 'clean' || (actual === undefined && lockChanged)) return [];
  const { provider } = section;
  const place = ws.section(provider.id, section.scope)?.key === section.key ? undefined : placeOfSection(section);
  if (actual === undefined) return [{ provider: provider.id, place, receipt: receipt?.digest }];
  const plain = (intent.after.server ?? intent.before.server)?.plain ?? [];
  const kept = entryWithoutSecrets(ws.host, intent.name, provider, actual, plain);
  // An entry that was as we wrote it must still count as that, with its references.
  const digest = state === 'outdated' ? digestEntry(provider, kept.entry) : receipt?.digest;
  return [{ provider: provider.id, place, receipt: digest, ...kept }];
}

function entryWithoutSecrets(
  { env }: Host,
  name: string,
  provider: Provider,
  actual: unknown,
  plain: readonly string[],
): Pick<KeptEntry, 'entry' | 'variables' | 'byHand'> {
  // TOML has integers that JSON cannot hold.
  const entry: unknown = JSON.parse(
    JSON.stringify(actual, (_, value) => (typeof value === 'bigint' ? Number(value) : value)),
  );
  const inDialect = attempt(() => {
    const definition = provider.decode(entry);
    if (!findSecrets(definition, plain).every(isMovable)) return undefined;
    const { value, secrets } = moveToVariables(name, definition, plain, env);
    return secrets.size === 0 ? { entry } : { entry: provider.encode(value), variables: [...secrets.keys()] };
  });
  if (inDialect && !(inDialect instanceof Failure)) return inDialect;
  const { value, secrets } = moveToVariables(name, entry, plain, env);
  return secrets.size === 0 ? { entry } : { entry: value, variables: [...secrets.keys()], byHand: true };
}
