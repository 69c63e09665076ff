import path from 'node:path';
import type { Server } from '../model/definition.js';
import { outline } from '../model/diff.js';
import { digest } from '../model/digest.js';
import { redact } from '../model/secrets.js';
import type { Consent } from '../state/ledger.js';
import { spellDefinition } from '../state/lock.js';
import type { Store } from '../state/store.js';
import { isInside } from '../system/files.js';
import type { Host } from '../system/host.js';
import { pathFolders } from '../system/programs.js';
import { findProject } from '../system/project.js';

/** What consent and approval are given to. */
export type Trusted = Pick<Server, 'definition' | 'route' | 'plain'>;

export function trustDigest({ definition, route }: Trusted): string {
  return digest({ definition, route });
}

export function hasRecordedConsent(store: Store, name: string, server: Trusted): boolean {
  const { consent } = store.ledger.get(name);
  return consent !== undefined && consent.digest === trustDigest(server);
}

/** Direct servers in a person's own locks need no record: their agents start them anyway. */
export function hasConsent(store: Store, name: string, server: Trusted): boolean {
  return (server.route === 'direct' && store.scope !== 'project') || hasRecordedConsent(store, name, server);
}

/** The folder that a command starts in, and the PATH that it is found on. */
export function startingPlace(host: Host, store: Store): Pick<Consent, 'folder' | 'searchPath'> {
  // npm and npx put the current project's programs first, and those must not serve every other project.
  const root = store.scope === 'user' ? findProject(host)?.root : undefined;
  const fromProject = (folder: string): boolean =>
    !!root && isInside(root, folder) && folder.endsWith(path.join('node_modules', '.bin'));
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
