// What an intent means at each section, and every reason why it cannot be done. Changes nothing.
import { inProviderOrder, type ProviderId, type Server } from '../model/definition.js';
import { attempt, Failure } from '../model/errors.js';
import { needsGuard } from '../model/references.js';
import { remember } from '../model/remember.js';
import type { Action } from '../model/results.js';
import { checkServer, usage } from '../model/rules.js';
import { PROVIDERS } from '../providers/index.js';
import { whyReadOnly } from '../system/writing.js';
import { hasConsent } from '../trust/consent.js';
import { consentRequired } from '../trust/readiness.js';
import { unavailable } from '../workspace/agents.js';
import { type Inspection, inspect, sectionsToInspect } from '../workspace/inspect.js';
import { ownershipConflict } from '../workspace/lookup.js';
import { isEquivalent, type Rendered, render, targetsAt } from '../workspace/render.js';
import type { ConfigSection } from '../workspace/section.js';
import type { Workspace } from '../workspace/workspace.js';
import type { Intent } from './intent.js';
import { drift, noSuchScope, readOnly } from './refusals.js';

export interface Decision {
  found: Inspection;
  /** The providers that this concerns: several when they share the section. */
  providers: ProviderId[];
  /** The entry that should stand there afterwards. */
  wanted?: Rendered;
  action?: Action['action'];
  /** Left out of this intent, receipt and all. */
  untouched?: boolean;
}

export const writes = ({ action }: Decision): boolean => action === 'add' || action === 'update';
export const edits = (decision: Decision): boolean => writes(decision) || decision.action === 'remove';

export function decide(ws: Workspace, intent: Intent): { decisions: Decision[]; problems: Failure[] } {
  const { name, scope, server } = intent;
  const store = ws.store(scope);
  const known = store.lock.get(name);
  const invalid = server && attempt(() => checkIntended(intent, server));
  const ids = inProviderOrder([...(known?.targets ?? []), ...(server?.targets ?? [])]);
  const outcomes = sectionsToInspect(ws, intent, ids).map((section) =>
    attempt(() => decideAt(ws, intent, inspect(ws, section, name))),
  );
  const decisions = outcomes.filter((each): each is Decision => !(each instanceof Failure));
  // A definition that breaks a rule can still be taken out of the agents.
  if (invalid && server.enabled) return { decisions, problems: [invalid] };

  const written = decisions.filter(writes).flatMap(({ providers }) => providers);
  const absent = intent.allowUnavailable ? [] : written.filter((id) => !ws.isInstalled(id));
  const unconsented =
    server && scope === 'project' && written.length > 0 && !intent.authored && !hasConsent(store, name, server);
  // Where `--agents` replaces the targets, leaving a recorded one out would take the server from it.
  const dropsTargets = known !== server && absent.some((id) => known?.targets.includes(id));
  const problems = [
    ...(unconsented ? [consentRequired({ ...intent, ...intent.source }, intent.source?.provider)] : []),
    ...(server?.targets ?? []).flatMap((id) => (ws.section(id, scope) ? [] : [noSuchScope(id, scope)])),
    ...outcomes.filter((each) => each instanceof Failure),
    ...(absent.length > 0 ? [unavailable(ws, absent, server?.targets ?? [], dropsTargets)] : []),
  ];
  return { decisions, problems };
}

function checkIntended({ name }: Intent, server: Server): void {
  checkServer(name, server);
  if (server.route === 'direct' && needsGuard(server.definition)) {
    throw usage(
      `${name} refers to the keyring or to a file, which only the guard can read.`,
      'Use --guard, or a ${VAR} reference.',
    );
  }
}

function decideAt(ws: Workspace, intent: Intent, found: Inspection): Decision {
  const { name, server } = intent;
  const { section, actual, state } = found;
  const readers = targetsAt(ws, section, server);
  const former = targetsAt(ws, section, ws.store(section.scope).lock.get(name));
  const concerned = [readers, former, [section.provider]].find((list) => list.length > 0) ?? [];
  const decision: Decision = { found, providers: concerned.map(({ id }) => id) };
  const among = (ids: readonly ProviderId[] | undefined): boolean => decision.providers.some((id) => ids?.includes(id));

  if (intent.only && !among(intent.only)) return { ...decision, untouched: true };
  if (among(intent.release)) return { ...decision, action: 'release' };
  // With force, a file that we have moved away from may keep an entry that we cannot take out.
  const abandoned =
    intent.force && readers.length + former.length === 0 && (state === 'malformed' || readOnlyCause(section));
  if (abandoned) return { ...decision, action: 'release' };
  if (section.file instanceof Failure) throw section.file;
  if (state === 'unmanaged' && !among(intent.adopt)) {
    // It appeared while our server was off, and is in the way only once ours is to be written.
    if (former.length > 0 && !(server?.enabled && readers.length > 0)) return decision;
    throw ownershipConflict(intent, section.path, section.provider.id);
  }

  // A server that is off is rendered too when it is saved, so that it is never saved in a form that cannot be enabled.
  const rendered =
    server && readers.length > 0 && (server.enabled || intent.authored)
      ? render(ws, section, name, server, readers)
      : undefined;
  if (rendered && actual === undefined) checkName(name, decision.providers);
  decision.wanted = server?.enabled ? rendered : undefined;

  if (decision.wanted ? isEquivalent(actual, decision.wanted) : actual === undefined) {
    return among(intent.adopt) && state !== 'clean' ? { ...decision, action: 'adopt' } : decision;
  }
  if (state === 'drifted' && !intent.force && !among(intent.adopt)) throw drift(intent, found);
  decision.action = decision.wanted ? (actual === undefined ? 'add' : 'update') : 'remove';
  const cause = readOnlyCause(section);
  if (cause) throw readOnly(section, section.file.options.format, cause, name, decision.wanted?.entry);
  return decision;
}

const readOnlyCauses = new WeakMap<ConfigSection, string | undefined>();

function readOnlyCause(section: ConfigSection): string | undefined {
  return remember(readOnlyCauses, section, () => whyReadOnly(section.realPath));
}

function checkName(name: string, ids: readonly ProviderId[]): void {
  for (const { title, refusesName } of ids.map((id) => PROVIDERS[id])) {
    const reason = refusesName?.(name);
    if (reason) {
      throw new Failure(
        'UNSUPPORTED',
        `${title} cannot take the name ${name}: ${reason}.`,
        'Choose another name; import takes one with --as.',
      );
    }
  }
}
