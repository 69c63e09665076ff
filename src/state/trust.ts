import path from 'node:path';
import type { Definition, Server } from '../model/definition.js';
import { outline } from '../model/diff.js';
import { digest } from '../model/digest.js';
import { inputsIn } from '../model/references.js';
import { redact } from '../model/secrets.js';
import { isInside } from '../system/files.js';
import type { Host } from '../system/host.js';
import { pathFolders } from '../system/programs.js';
import { findProject } from '../system/project.js';
import type { Consent, KeptSecret } from './ledger.js';
import { spellDefinition } from './lock.js';
import type { Store } from './store.js';

/** What consent and approval are given to. */
export type Trusted = Pick<Server, 'definition' | 'route' | 'plain'>;

/** The step that a server waits for, in the order in which they are taken. */
export type Lack = 'consent' | 'secret' | 'test' | 'approval' | 'review';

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

/** What a secret is entrusted to: a whole command line, or a URL's origin. */
export function bindingOf(definition: Definition): string {
  if (definition.transport === 'stdio') return digest([definition.command, ...definition.args]);
  return digest(/^\w+:\/\/[^/?#]*/.exec(definition.url)?.[0].toLowerCase() ?? definition.url);
}

export function usableSecret(store: Store, name: string, definition: Definition, id: string): KeptSecret | undefined {
  return store.ledger.get(name).secrets?.find((secret) => secret.id === id && secret.binding === bindingOf(definition));
}

export function missingSecrets(store: Store, name: string, definition: Definition): string[] {
  return inputsIn(definition).filter((id) => !usableSecret(store, name, definition, id));
}

/** What stands between a server and a call to its tools. */
export function lackOf(store: Store, name: string, server: Trusted): Lack | undefined {
  if (!hasConsent(store, name, server)) return 'consent';
  if (missingSecrets(store, name, server.definition).length > 0) return 'secret';
  const { candidate, approval, halted } = store.review(name);
  const definition = trustDigest(server);
  const tested = candidate?.definition === definition;
  if (approval?.definition !== definition) return tested ? 'approval' : 'test';
  return halted || (tested && candidate.digest !== approval.digest) ? 'review' : undefined;
}
