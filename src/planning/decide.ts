// What an intent means for each section, and every reason why it cannot be done. Changes nothing.

import { inProviderOrder, oauthOf, type ProviderId, type Server } from '../model/definition.js';
import { attempt, Failure } from '../model/errors.js';
import { needsGuard } from '../model/references.js';
import { remember } from '../model/remember.js';
import type { Action } from '../model/results.js';
import { checkServer, usage } from '../model/rules.js';
import { redact } from '../model/secrets.js';
import { commandFor } from '../model/steps.js';
import { inWords } from '../model/text.js';
import { PROVIDERS } from '../providers/index.js';
import type { Entry } from '../providers/provider.js';
import type { KeptEntry } from '../state/history-format.js';
import { whyReadOnly } from '../system/writing.js';
import { consentRequired } from '../trust/readiness.js';
import { unavailable } from '../workspace/agents.js';
import { type Inspection, inspect, sectionsToInspect } from '../workspace/inspect.js';
import { ownershipConflict } from '../workspace/lookup.js';
import { isEquivalent, type Rendered, render, targetsAt } from '../workspace/render.js';
import { type ConfigSection, distinctSections } from '../workspace/section.js';
import type { Workspace } from '../workspace/workspace.js';
import { defines, type Intent } from './intent.js';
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
  /** What the history kept, when that is what goes back. */
  kept?: KeptEntry;
}

export const writes = ({ action }: Decision): boolean => action === 'add' || action === 'update';
export const edits = (decision: Decision): boolean => writes(decision) || decision.action === 'remove';

export function decide(ws: Workspace, intent: Intent): { decisions: Decision[]; problems: Failure[] } {
  const { name, scope } = intent;
  const [known, server] = [intent.before.server, intent.after.server];
  const invalid = server && attempt(() => checkIntended(intent, server));
  const ids = inProviderOrder([...(known?.targets ?? []), ...(server?.targets ?? []), ...(intent.adopt ?? [])]);
  const kept = (intent.handBack?.entries ?? []).flatMap((entry) => {
    const section = entry.place ? ws.sectionOf({ ...entry, ...entry.place }, scope) : ws.section(entry.provider, scope);
    return section ? [{ section, entry }] : [];
  });
  const sections = distinctSections([...sectionsToInspect(ws, intent, ids), ...kept.map(({ section }) => section)]);
  const outcomes = sections.map((section) => {
    const back = kept.find((each) => each.section.key === section.key)?.entry;
    return attempt(() => decideAt(ws, intent, inspect(ws, section, name), back));
  });
  const decisions = outcomes.filter((each): each is Decision => !(each instanceof Failure));
  // A definition that breaks a rule can still be taken out of the agents.
  if (invalid && server.enabled) return { decisions, problems: [invalid] };

  const written = decisions.filter((each) => writes(each) && !each.kept).flatMap(({ providers }) => providers);
  const absent = intent.allowUnavailable ? [] : written.filter((id) => !ws.isInstalled(id));
  // Where `--agents` replaces the targets, leaving a recorded one out would take the server from it.
  const dropsTargets = known !== server && absent.some((id) => known?.targets.includes(id));
  const problems = [
    ...(intent.consent === 'missing' && written.length > 0 ? [consentRequired(intent)] : []),
    ...(server?.targets ?? []).flatMap((id) => (ws.section(id, scope) ? [] : [noSuchScope(id, scope)])),
    ...outcomes.filter((each) => each instanceof Failure),
    ...(absent.length > 0 ? [unavailable(ws, absent, server?.targets ?? [], dropsTargets)] : []),
    ...decisions.flatMap((decision) => findClash(ws, intent, decision)),
  ];
  return { decisions, problems };
}

function checkIntended({ name }: Intent, server: Server): void {
  checkServer(name, server);
  const oauth = oauthOf(server.definition);
  if (server.route === 'direct' && oauth) {
    throw usage(
      `${name} has OAuth settings that only the guard applies: ${inWords(Object.keys(oauth))}.`,
      'Use --guard, or take them out with update --unset-oauth.',
    );
  }
  if (server.route === 'direct' && needsGuard(server.definition)) {
    throw usage(
      `${name} refers to the keyring or to a file, which only the guard can read.`,
      'Use --guard, or a ${VAR} reference.',
    );
  }
}

function decideAt(ws: Workspace, intent: Intent, found: Inspection, kept: KeptEntry | undefined): Decision {
  const { name } = intent;
  const { server } = intent.after;
  const { section, actual, state } = found;
  const readers = targetsAt(ws, section, server);
  const former = targetsAt(ws, section, intent.before.server);
  const concerned = [readers, former, [section.provider]].find((list) => list.length > 0) ?? [];
  const decision: Decision = { found, providers: concerned.map(({ id }) => id), kept };
  const among = (ids: readonly ProviderId[] | undefined): boolean => decision.providers.some((id) => ids?.includes(id));

  if (intent.only && !among(intent.only) && !kept) return { ...decision, untouched: true };
  if (among(intent.handBack?.adopted) && !kept) return { ...decision, action: 'release' };
  // With force, a file that we have moved away from may keep an entry that we cannot take out.
  const abandoned =
    intent.force && readers.length + former.length === 0 && (state === 'malformed' || readOnlyCause(section));
  if (abandoned) return { ...decision, action: 'release' };
  if (section.file instanceof Failure) throw section.file;
  if (state === 'unmanaged' && !among(intent.adopt)) {
    // It appeared while our server was off, and is in the way only once ours is to be written.
    if (former.length > 0 && !(server?.enabled && readers.length > 0) && !kept) return decision;
    throw ownershipConflict(intent, section.path, section.provider.id);
  }

  if (kept) {
    decision.wanted =
      kept.entry === undefined ? undefined : { provider: PROVIDERS[kept.provider], entry: kept.entry as Entry };
  } else if (server && readers.length > 0 && (server.enabled || defines(intent))) {
    // A server that is off is rendered too when it is saved, so that it is never saved in a form that cannot be enabled.
    const rendered = render(ws, section, name, server, readers);
    if (actual === undefined) checkName(name, decision.providers);
    decision.wanted = server.enabled ? rendered : undefined;
  }

  if (decision.wanted ? isEquivalent(actual, decision.wanted) : actual === undefined) {
    return among(intent.adopt) && state !== 'clean' ? { ...decision, action: 'adopt' } : decision;
  }
  if (state === 'drifted' && !intent.force && !among(intent.adopt)) throw drift(intent, found);
  decision.action = decision.wanted ? (actual === undefined ? 'add' : 'update') : 'remove';
  const cause = readOnlyCause(section);
  if (cause)
    throw readOnly(section, section.file.options.format, cause, name, redact(decision.wanted?.entry, server?.plain));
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

/** Some providers merge a project's entry into the user's of the same name. */
function findClash(ws: Workspace, intent: Intent, decision: Decision): Failure[] {
  const { provider, scope } = decision.found.section;
  if (!provider.clash || !writes(decision) || !ws.scopes().includes('project')) return [];
  const other = ws.section(provider.id, scope === 'user' ? 'project' : 'user');
  const theirs =
    other && !(other.file instanceof Failure) ? other.file.planned([...other.container, intent.name]) : undefined;
  const ours = decision.wanted?.entry;
  const clash =
    theirs !== undefined && (scope === 'user' ? provider.clash(ours, theirs) : provider.clash(theirs, ours));
  if (!other || !clash) return [];
  return [
    new Failure(
      'UNSUPPORTED',
      `${intent.name} clashes with the one in ${other.path}: ${clash.reason}.`,
      `Use another name, leave ${provider.id} out of --agents, or take the other out: ${commandFor('remove', { ...intent, scope: other.scope })}`,
    ),
  ];
}
