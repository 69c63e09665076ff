// What an intent means at each site, and every reason why it cannot be done. Changes nothing.
import { renderEntry } from '../documents/document.js';
import { inProviderOrder, type ProviderId } from '../model/definition.js';
import { attempt, Failure } from '../model/errors.js';
import { needsGuard } from '../model/references.js';
import { remember } from '../model/remember.js';
import type { Action } from '../model/results.js';
import { checkServer, usage } from '../model/rules.js';
import { commandFor } from '../model/steps.js';
import { inWords } from '../model/text.js';
import { PROVIDERS } from '../providers/index.js';
import { hasConsent } from '../state/trust.js';
import { whyReadOnly } from '../system/writing.js';
import { means, type Rendered, render, targetsAt } from './entries.js';
import { differingFields, type Inspection, inspect, sitesToInspect } from './inspect.js';
import type { Intent } from './intent.js';
import { ownershipConflict } from './lookup.js';
import { consentRequired } from './standing.js';
import { unavailable } from './targets.js';
import type { Site, Workspace } from './workspace.js';

export interface Decision {
  found: Inspection;
  /** The providers that this concerns: several when they share the site. */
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
  const invalid = server && attempt(() => checkIntended(intent, server));
  const ids = inProviderOrder([...(store.lock.get(name)?.targets ?? []), ...(server?.targets ?? [])]);
  const outcomes = sitesToInspect(ws, intent, ids).map((site) =>
    attempt(() => decideAt(ws, intent, inspect(ws, site, name))),
  );
  const decisions = outcomes.filter((each): each is Decision => !(each instanceof Failure));
  // A definition that breaks a rule can still be taken out of the agents.
  if (invalid && server.enabled) return { decisions, problems: [invalid] };

  const written = decisions.filter(writes).flatMap(({ providers }) => providers);
  const absent = intent.allowUnavailable ? [] : written.filter((id) => !ws.isInstalled(id));
  const unconsented =
    server && scope === 'project' && written.length > 0 && !intent.authored && !hasConsent(store, name, server);
  // Where `--agents` replaces the targets, leaving a recorded one out would take the server from it.
  const known = store.lock.get(name);
  const dropsTargets = known !== server && absent.some((id) => known?.targets.includes(id));
  const problems = [
    ...(unconsented ? [consentRequired({ ...intent, ...intent.source }, intent.source?.provider)] : []),
    ...(server?.targets ?? []).flatMap((id) => (ws.site(id, scope) ? [] : [noSuchScope(id, intent)])),
    ...outcomes.filter((each) => each instanceof Failure),
    ...(absent.length > 0 ? [unavailable(ws, absent, server?.targets ?? [], dropsTargets)] : []),
  ];
  return { decisions, problems };
}

function checkIntended({ name }: Intent, server: NonNullable<Intent['server']>): void {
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
  const { site, actual, state } = found;
  const readers = targetsAt(ws, site, server);
  const former = targetsAt(ws, site, ws.store(site.scope).lock.get(name));
  const concerned = [readers, former, [site.provider]].find((list) => list.length > 0) ?? [];
  const decision: Decision = { found, providers: concerned.map(({ id }) => id) };
  const among = (ids: readonly ProviderId[] | undefined): boolean => decision.providers.some((id) => ids?.includes(id));

  if (intent.only && !among(intent.only)) return { ...decision, untouched: true };
  if (among(intent.release)) return { ...decision, action: 'release' };
  // With force, a file that we have moved away from may keep an entry that we cannot take out.
  const abandoned =
    intent.force && readers.length + former.length === 0 && (state === 'malformed' || readOnlyCause(site));
  if (abandoned) return { ...decision, action: 'release' };
  if (site.file instanceof Failure) throw site.file;
  if (state === 'unmanaged' && !among(intent.adopt)) {
    // It appeared while our server was off, and is in the way only once ours is to be written.
    if (former.length > 0 && !(server?.enabled && readers.length > 0)) return decision;
    throw ownershipConflict(intent, site.path, site.provider.id);
  }

  // A server that is off is rendered too when it is saved, so that it is never saved in a form that cannot be enabled.
  const rendered =
    server && readers.length > 0 && (server.enabled || intent.authored)
      ? render(ws, site, name, server, readers)
      : undefined;
  if (rendered && actual === undefined) checkName(name, decision.providers);
  decision.wanted = server?.enabled ? rendered : undefined;

  if (decision.wanted ? means(actual, decision.wanted) : actual === undefined) {
    return among(intent.adopt) && state !== 'clean' ? { ...decision, action: 'adopt' } : decision;
  }
  if (state === 'drifted' && !intent.force && !among(intent.adopt)) throw drift(intent, found);
  decision.action = decision.wanted ? (actual === undefined ? 'add' : 'update') : 'remove';
  const cause = readOnlyCause(site);
  if (cause) throw readOnly(name, decision, cause, site.file.options.format);
  return decision;
}

const readOnlyCauses = new WeakMap<Site, string | undefined>();

function readOnlyCause(site: Site): string | undefined {
  return remember(readOnlyCauses, site, () => whyReadOnly(site.realPath));
}

function checkName(name: string, ids: readonly ProviderId[]): void {
  for (const { title, refusesName } of ids.map((id) => PROVIDERS[id])) {
    const reason = refusesName?.(name);
    if (reason)
      throw new Failure(
        'UNSUPPORTED',
        `${title} cannot take the name ${name}: ${reason}.`,
        'Choose another name; import takes one with --as.',
      );
  }
}

function noSuchScope(id: ProviderId, { scope }: Intent): Failure {
  return new Failure(
    'UNSUPPORTED',
    `${PROVIDERS[id].title} has no ${scope} scope here.`,
    `Leave ${id} out of --agents, or choose another --scope.`,
  );
}

function drift(intent: Intent, found: Inspection): Failure {
  const fields = differingFields(found);
  const { id } = found.site.provider;
  const ours = intent.forget
    ? `Remove it anyway: ${commandFor('remove', intent, '--force')}`
    : `Restore ours: ${commandFor('sync', intent, '--force', ...(intent.adopt ? ['--agents', id] : []))}`;
  return new Failure(
    'DRIFT',
    `${intent.name} in ${found.site.path} was changed by something else${fields.length > 0 ? ` (${inWords(fields)})` : ''}.`,
    [
      ...(intent.forget ? [`Restore ours: ${commandFor('sync', intent, '--force')}`] : []),
      ours,
      `Keep theirs: ${commandFor('import', intent, '--from', id)}`,
    ].join('\n'),
  );
}

function readOnly(
  name: string,
  { found: { site }, wanted }: Decision,
  cause: string,
  format: Parameters<typeof renderEntry>[0],
): Failure {
  const linked = site.realPath === site.path ? '' : ` (a link to ${site.realPath})`;
  const byHand = wanted
    ? `put this under ${site.container.at(-1)} by hand, wherever that file comes from:\n${renderEntry(format, [...site.container, name], wanted.entry).trimEnd()}`
    : `take ${name} out by hand, wherever that file comes from.`;
  return new Failure(
    'READ_ONLY',
    `Cannot write ${site.path}${linked}: ${cause}.`,
    `Make it writable; or leave ${site.provider.id} out of --agents and ${byHand}`,
  );
}
