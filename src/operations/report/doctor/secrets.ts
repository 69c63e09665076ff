// Literal secrets, named by their keys, and who else can read the files that hold them.
import type { Server } from '../../../model/definition.js';
import { attempt, Failure } from '../../../model/errors.js';
import { holdsPlaceholder } from '../../../model/placeholders.js';
import { variableReference } from '../../../model/references.js';
import { byHand, hasOrMayHave } from '../../../model/secret-advice.js';
import { variableFor } from '../../../model/secret-names.js';
import { describeSecret, findSecrets, isMovable, type Secret } from '../../../model/secrets.js';
import { commandFor, type Subject } from '../../../model/steps.js';
import { inWords, shellLine } from '../../../model/text.js';
import { moveToVariables } from '../../../planning/literal-secrets.js';
import { PROVIDERS } from '../../../providers/index.js';
import { inspectFile } from '../../../system/files.js';
import { trackingOf } from '../../../system/git.js';
import { inspect } from '../../../workspace/inspect.js';
import type { Workspace } from '../../../workspace/workspace.js';
import type { Place, Report } from './report.js';

const READABLE_BY_OTHERS = 0o004;

/** How a secret leaves its place: by `import`, by an edit to the lock, or by one to the entry. */
type Remedy = 'import' | 'lock' | 'by-hand';

export function auditSecrets(
  ws: Workspace,
  report: Report,
  place: Place,
  value: unknown,
  remedy: Remedy,
  plain: readonly string[] = [],
): void {
  const secrets = findSecrets(value, plain).filter((secret) => !holdsPlaceholder(secret.value));
  if (secrets.length === 0) return;
  const { server: name = '', scope = 'user' } = place;
  const fix = fixFor(ws, place, { name, scope }, secrets, remedy);
  const where = inWords([...new Set(secrets.map(describeSecret))]);
  if (fix)
    report.add('literal-secret', place, `${name} ${hasOrMayHave(secrets)} a literal secret in its ${where}.`, fix);
  auditExposure(ws, report, { ...place, server: undefined });
}

/** Undefined for our own copy of a secret in the lock, since the lock's finding covers it. */
function fixFor(
  ws: Workspace,
  { provider }: Place,
  subject: Subject,
  secrets: readonly Secret[],
  remedy: Remedy,
): string | undefined {
  const { name, scope } = subject;
  const locked = attempt(() => ws.store(scope).lock.get(name));
  const server = locked instanceof Failure ? undefined : locked;
  const fixed = secrets.find((secret) => !isMovable(secret));
  const unsure = new Set(secrets.flatMap((secret) => (secret.certainty === 'unsure' ? [secret.name] : [])));
  const plain = [...unsure].flatMap((each) => ['--plain', each]);
  // Each command ends its line, so that it can be pasted.
  const orPlain = (verb: string, ...rest: string[]): string =>
    plain.length > 0 ? `\nIf it is no secret: ${commandFor(verb, subject, ...rest, ...plain)}` : '';

  if (remedy === 'lock' && server) {
    const fix = fixed ? `${byHand(name, fixed)} Then run: ${commandFor('sync', subject)}` : fixInLock(subject, server);
    return fix + orPlain('update');
  }
  if (remedy === 'import' && provider) {
    const move = `Move it to the OS keyring: ${commandFor('import', subject, '--from', provider, '--guard')}`;
    return (fixed ? byHand(name, fixed) : move) + orPlain('import', '--from', provider);
  }
  const section = server && provider && ws.section(provider, scope);
  const state = section && attempt(() => inspect(ws, section, name).state);
  if (server && (state === 'clean' || state === 'outdated')) {
    const held = findSecrets(server.definition).map(({ value }) => value);
    if (secrets.every(({ value }) => held.includes(value))) return undefined;
    return `The lock has it no longer. Bring the entry up to date: ${commandFor('sync', subject)}`;
  }
  const variables = inWords([...new Set(secrets.map((secret) => variableFor(name, secret)))]);
  return `Take it out by hand. Where the agent expands references, keep it in ${variables} and refer to that.`;
}

function fixInLock(subject: Subject, { definition, plain, route, targets }: Server): string {
  const { value, secrets } = moveToVariables(subject.name, definition, plain);
  const variables = [...secrets.keys()];
  const [what, where] = variables.length > 1 ? ['the secrets', 'their places'] : ['the secret alone', 'its place'];
  const edit = `Set ${inWords(variables)} to ${what}, and write ${inWords(variables.map(variableReference))} in ${where} in the lock.`;
  const unable = targets
    .map((id) => PROVIDERS[id])
    .filter(({ encode }) => route === 'direct' && attempt(() => encode(value)) instanceof Failure);
  if (unable.length === 0) return `${edit} Then run: ${commandFor('sync', subject)}`;
  const agents = inWords(unable.map(({ title }) => title));
  return `${edit} For ${agents}, only the guard can fill that in, so then run: ${commandFor('update', subject, '--guard')}`;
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
