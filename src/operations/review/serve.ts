import { ignore } from '../../connection/waiting.js';
import type { ApprovalSource, Authorization } from '../../guard/authorization.js';
import type { Definition } from '../../model/definition.js';
import { attempt, Failure, systemCode } from '../../model/errors.js';
import type { Subject } from '../../model/steps.js';
import { ServerLog } from '../../state/log.js';
import type { Store } from '../../state/store.js';
import { inspectFile } from '../../system/files.js';
import { absolutePath, type Host } from '../../system/host.js';
import { keepKeyring, keepLibraries } from '../../system/libraries.js';
import { announce, markersIn } from '../../system/presence.js';
import { removeFile } from '../../system/writing.js';
import { authorize } from '../../trust/authorize.js';
import { mayUseKeyring } from '../../workspace/guard-entry.js';
import { findToRead } from '../../workspace/lookup.js';
import { Workspace } from '../../workspace/workspace.js';

/** File timestamps are coarse, so a file that changed this recently may change again and keep its timestamp. */
const SETTLING_MS = 50;

export interface ServeOptions extends Subject {
  /** The project's folder, when it is not the working folder. */
  project?: string;
}

export async function serve(host: Host, { project, ...subject }: ServeOptions): Promise<void> {
  const { runGuard } = await import('../../guard/guard.js');
  const inProject = project ? { cwd: absolutePath(host, project), cwdIsGone: false, startedIn: host.cwd } : {};
  await runGuard(approvalSourceFor({ ...host, ...inProject }, subject));
}

/** The guard's view of this machine's records: read again whenever one of the files behind it has changed. */
function approvalSourceFor(host: Host, subject: Subject): ApprovalSource {
  let known: { files: string[]; stamp: string | undefined; authorization: Authorization | Failure } | undefined;
  /** Undefined once the server is gone from its lock. */
  let store: Store | undefined;
  let log: ServerLog | undefined;

  const read = (): NonNullable<typeof known> => {
    const started = Date.now();
    const ws = new Workspace(host);
    const managed = attempt(() => findToRead(ws, subject));
    const authorization = managed instanceof Failure ? managed : attempt(() => authorize(ws, managed, 'call'));
    store = managed instanceof Failure ? undefined : managed.store;
    log = undefined;
    if (!known && !(managed instanceof Failure)) prepareForReinstall(managed.server.definition);
    const files = ws.draft.pathsRead();
    return {
      files,
      authorization,
      stamp: authorization instanceof Failure ? undefined : stampOf(files, started - SETTLING_MS),
    };
  };

  return {
    ...subject,
    // An agent may be in any project.
    ambiguous: true,
    authorize() {
      if (!known?.stamp || known.stamp !== stampOf(known.files)) known = read();
      return known.authorization;
    },
    async recordSighting(approval, sighting) {
      // Loaded here, since most guards never set up the transaction.
      const { recordSighting } = await import('../../planning/candidates.js');
      return recordSighting(host, subject, approval, sighting).then(
        () => 'kept',
        () => 'failed',
      );
    },
    recordRun(change) {
      // Read afresh, since another agent's guard may have written it.
      attemptWrite(() => new Workspace(host).store(subject.scope).updateLastRun(subject.name, change));
    },
    log(event) {
      log ??= store && new ServerLog(store, subject.name);
      log?.append(event);
    },
    markActive() {
      const folder = store?.activeFolder(subject.name);
      if (!folder) return ignore;
      const marker = attemptWrite(() => {
        for (const { path, alive } of markersIn(folder)) if (!alive) removeFile(path);
        return announce(folder);
      });
      return marker?.withdraw ?? ignore;
    },
  };
}

function prepareForReinstall(definition: Definition): void {
  if (definition.transport !== 'stdio' || process.platform === 'win32') keepLibraries();
  if (mayUseKeyring(definition)) keepKeyring();
}

/** The state folder may be read-only or full, and the server must work all the same. */
function attemptWrite<T>(write: () => T): T | undefined {
  try {
    return write();
  } catch (error) {
    if (error instanceof Failure || systemCode(error)) return undefined;
    throw error;
  }
}

/** Undefined when a file changed after `settledBy`. */
function stampOf(files: readonly string[], settledBy = Infinity): string | undefined {
  const stats = files.map((file) => inspectFile(file));
  if (stats.some((stat) => stat && stat.ctimeMs > settledBy)) return undefined;
  return stats.map((stat) => `${stat?.ino} ${stat?.size} ${stat?.ctimeMs}`).join();
}
