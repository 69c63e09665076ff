import path from 'node:path';
import type { Definition, Scope, Server } from '../model/definition.js';
import { outline } from '../model/diff.js';
import { digest } from '../model/digest.js';
import { programParts } from '../model/program.js';
import { redact } from '../model/secrets.js';
import { commandSettingsOf } from '../providers/extras.js';
import type { Consent } from '../state/ledger.js';
import { spellDefinition } from '../state/locked-server.js';
import type { Store } from '../state/store.js';
import { isInside } from '../system/files.js';
import type { Host } from '../system/host.js';
import { isNpmBin, pathFolders } from '../system/programs.js';
import { findProject } from '../system/project.js';

/** What consent and approval are given to. */
export type Trusted = Pick<Server, 'definition' | 'route' | 'plain'>;

export function trustDigest({ definition, route }: Trusted): string {
  return digest({ definition, route });
}

/** Everything that an agent would run for a definition, each as a text to compare. */
export function commandsOf(definition: Definition): string[] {
  const settings = commandSettingsOf(definition).map((setting) => JSON.stringify(setting));
  return definition.transport === 'stdio' ? [...programParts(definition), ...settings] : settings;
}

/**
 * A direct server in a person's own lock needs no record, since it got there by their consent or from their agents.
 * The exception is one that `add` saved off, for a setting that holds a command.
 */
export function needsRecordedConsent(
  scope: Scope,
  { route, enabled, definition }: Trusted & Pick<Server, 'enabled'>,
): boolean {
  return route === 'guarded' || scope === 'project' || (!enabled && commandSettingsOf(definition).length > 0);
}

function isDigestOf(recorded: string | undefined, server: Trusted): boolean {
  return recorded !== undefined && recorded === trustDigest(server);
}

/** Whether a server may run, given the digest of what has consent under its name. */
export function isCoveredBy(
  recorded: string | undefined,
  scope: Scope,
  server: Trusted & Pick<Server, 'enabled'>,
): boolean {
  return !needsRecordedConsent(scope, server) || isDigestOf(recorded, server);
}

export function hasRecordedConsent(store: Store, name: string, server: Trusted): boolean {
  return isDigestOf(store.ledger.get(name).consent?.digest, server);
}

export function hasConsent(store: Store, name: string, server: Trusted & Pick<Server, 'enabled'>): boolean {
  return isCoveredBy(store.ledger.get(name).consent?.digest, store.scope, server);
}

/** The folder that a command starts in, and the PATH that it is found on. */
export function startingPlace(host: Host, store: Store): Pick<Consent, 'folder' | 'searchPath'> {
  // npm and npx put the current project's programs first, and those must not serve every other project.
  const root = store.scope === 'user' ? findProject(host)?.root : undefined;
  const fromProject = (folder: string): boolean => !!root && isInside(root, folder) && isNpmBin(folder);
  const folders = pathFolders(host.env.PATH).filter((folder) => !fromProject(folder));
  return { folder: store.root ?? host.home, searchPath: folders.join(path.delimiter) };
}

/** All that a person consents to, as they read it. */
export function shownForConsent({ definition, route, plain }: Trusted): string {
  return outline({ ...spellDefinition(redact(definition, plain)), route }).join('\n');
}

export function giveConsent(host: Host, store: Store, name: string, server: Trusted, kept = server.definition): void {
  const accepted = shownForConsent({ ...server, definition: kept });
  const consent = {
    digest: trustDigest(server),
    accepted,
    ...startingPlace(host, store),
    at: new Date().toISOString(),
  };
  store.ledger.update(name, { consent });
}
