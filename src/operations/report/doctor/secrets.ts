// Literal secrets, named by their keys, and who else can read the files that hold them.
import { holdsPlaceholder } from '../../../model/placeholders.js';
import { variableReference } from '../../../model/references.js';
import { variableFor } from '../../../model/rules.js';
import { describeSecret, findSecrets } from '../../../model/secrets.js';
import { commandFor } from '../../../model/steps.js';
import { inWords, shellLine } from '../../../model/text.js';
import { inspectFile } from '../../../system/files.js';
import { trackingOf } from '../../../system/git.js';
import type { Workspace } from '../../../workspace/workspace.js';
import type { Place, Report } from './report.js';

const READABLE_BY_OTHERS = 0o004;

/** `remedy` is how a secret leaves this place: by `import`, by an edit to the lock, or by one to the entry. */
export function auditSecrets(
  ws: Workspace,
  report: Report,
  place: Place,
  value: unknown,
  remedy: 'import' | 'lock' | 'by-hand',
  plain: readonly string[] = [],
): void {
  const secrets = findSecrets(value, plain).filter((secret) => !holdsPlaceholder(secret.value));
  const [first] = secrets;
  if (!first) return;
  const { server: name = '', scope = 'user', provider = '' } = place;
  const variable = variableFor(name, first);
  const fixes = {
    import: `Move it to the OS keyring: ${commandFor('import', { name, scope }, '--from', provider, '--guard')}`,
    lock: `Set ${variable} to it, write ${variableReference(variable)} in its place, then run: ${commandFor('sync', { name, scope })}`,
    'by-hand': `Take it out by hand. Where the agent expands references, set ${variable} to it and refer to that.`,
  };
  const movable =
    remedy !== 'import' || secrets.every(({ keyPath, value }) => keyPath[0] !== 'extras' && !value.includes('${'));
  const where = inWords([...new Set(secrets.map(describeSecret))]);
  report.add(
    'literal-secret',
    place,
    `${name} has a literal secret in its ${where}.`,
    fixes[movable ? remedy : 'by-hand'],
  );
  auditExposure(ws, report, { ...place, server: undefined });
}

const audited = new WeakMap<Report, Set<string>>();

function auditExposure(ws: Workspace, report: Report, place: Place): void {
  const { path = '' } = place;
  // Git is asked once for a file, however many secrets it holds.
  const done = audited.get(report) ?? new Set();
  if (done.has(path)) return;
  audited.set(report, done.add(path));
  const real = ws.draft.realPath(path);
  const tracking = trackingOf(ws.host, real);
  if (tracking === 'tracked') {
    const fix = 'Revoke the secret, since the history may keep it, and put a reference in its place.';
    report.add('committed-secret', place, 'This file holds a secret, and git tracks it.', fix);
  } else if (tracking === 'no-git') {
    report.skip(`Whether ${path} is committed`, 'Git is not on PATH.');
  } else if (tracking === 'refused') {
    report.skip(
      `Whether ${path} is committed`,
      'Git did not answer. The repository may be damaged, or belong to another user.',
    );
  } else if (tracking === 'untracked') {
    report.skip(`Whether ${path} will be committed`, 'Git does not track it now. Its ignore rules were not read.');
  }
  if (ws.host.platform === 'win32') {
    report.skip(`Who can read ${path}`, 'Access lists are not read on Windows.');
  } else if ((inspectFile(real)?.mode ?? 0) & READABLE_BY_OTHERS) {
    const message = 'This file holds a secret, and its mode lets every user of this machine read it.';
    report.add('readable-secret', place, message, `Keep it to yourself: ${shellLine(['chmod', '600', path])}`);
  }
}
