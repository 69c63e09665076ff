import type { AgentChoice } from '../../../model/agents.js';
import { PROVIDER_IDS, type ProviderId, type Scope } from '../../../model/definition.js';
import { attempt, Failure } from '../../../model/errors.js';
import { describeFailure } from '../../../model/event-text.js';
import { describeLogin, waitsForLogin } from '../../../model/login.js';
import type { DoctorResult } from '../../../model/results.js';
import { commandFor } from '../../../model/steps.js';
import { loginOf } from '../../../state/login.js';
import { journalOf } from '../../../state/store.js';
import { findUnfinished } from '../../../transaction/recover.js';
import { blockerToCall } from '../../../trust/readiness.js';
import { resolveAgents } from '../../../workspace/agents.js';
import { allManaged, type Managed } from '../../../workspace/lookup.js';
import { distinctSections } from '../../../workspace/section.js';
import type { Workspace } from '../../../workspace/workspace.js';
import { failuresToShow } from '../failures.js';
import { auditDefinition } from './definitions.js';
import { auditEntries } from './entries.js';
import { auditElsewhere, auditFile, auditUnreadFiles } from './files.js';
import { auditDifferences, auditHiding } from './names.js';
import { Report } from './report.js';
import { auditSecrets } from './secrets.js';

export { failsCheck } from './report.js';

/** Audits managed and unmanaged entries alike. Starts no server, writes nothing, and tells no value. */
export function doctor(ws: Workspace, options: { scope?: Scope; agents?: AgentChoice }): DoctorResult {
  const report = new Report();
  const ids = options.agents === undefined ? PROVIDER_IDS : resolveAgents(ws, options.agents);
  // Not `ws.scopes(only)`, which would stop at a broken lock.
  const scopes = options.scope && ws.scopes().includes(options.scope) ? [options.scope] : ws.scopes(options.scope);
  auditJournal(ws, report);
  for (const scope of scopes) auditScope(ws, report, scope, ids);
  auditHiding(ws, report, scopes, ids);
  report.skip('Whether servers start and answer', 'Nothing was started. To try them: agents-pack mcp test --all');
  report.skip('Drift, consent and approval', 'Another command checks those: agents-pack mcp status');
  return report.result();
}

function auditScope(ws: Workspace, report: Report, scope: Scope, ids: readonly ProviderId[]): void {
  const managed = readLock(ws, report, scope);
  for (const subject of managed) {
    const { name, store, server } = subject;
    for (const id of server.unknownTargets) {
      report.skip(`${name} in "${id}"`, 'This version does not know that agent. Upgrade agents-pack.');
    }
    if (!server.targets.some((id) => ids.includes(id))) continue;
    const place = { server: name, scope, path: store.lock.path };
    auditSecrets(ws, report, place, server.definition, 'lock', server.plain);
    auditDefinition(ws, report, { name, scope, place, definition: server.definition, server, on: server.enabled });
    auditRuns(report, subject);
  }
  // Of the providers that share a file, one that is installed speaks for it.
  const sections = ws.sections(scope, ids);
  const distinct = distinctSections([...sections.filter(({ provider }) => ws.isInstalled(provider.id)), ...sections]);
  const audited = distinct.flatMap((section) => {
    auditFile(ws, report, section);
    auditUnreadFiles(ws, report, section);
    auditElsewhere(ws, report, section);
    return auditEntries(ws, report, section, managed);
  });
  auditDifferences(report, audited);
}

function auditRuns(report: Report, managed: Managed): void {
  const { name, scope, store, server } = managed;
  for (const failure of failuresToShow(store, name, server)) {
    const fix = `See why: ${commandFor('logs', managed)}\nA good start clears this: ${commandFor('test', managed)}`;
    report.add('failed-run', { server: name, scope }, `${name} ${describeFailure(failure)}`, fix);
  }
  const login = server.enabled ? loginOf(store, name, server) : undefined;
  if (login && waitsForLogin(login)) {
    report.add(
      'login-needed',
      { server: name, scope },
      `${name} ${describeLogin(login)}.`,
      commandFor('login', managed),
    );
  } else if (login) {
    report.skip(
      `Whether the login to ${name} still holds`,
      `Nothing was contacted. To try it: ${commandFor('test', managed)}`,
    );
  }
  if (server.enabled && server.route === 'guarded' && blockerToCall(store, name, server) === 'review') {
    const message = `${name} is stopped in every agent, since its tools have changed.`;
    report.add('tools-changed', { server: name, scope }, message, `Review them: ${commandFor('test', managed)}`);
  }
}

/** With a broken lock, the entries are audited as if nobody managed them. */
function readLock(ws: Workspace, report: Report, scope: Scope): Managed[] {
  const managed = attempt(() => {
    const all = allManaged(ws, scope);
    for (const { name, store } of all) store.review(name);
    ws.store(scope).names();
    return all;
  });
  if (!(managed instanceof Failure)) return managed;
  report.add('malformed-lock', { scope }, managed.message, managed.hint);
  report.skip(`The managed servers at ${scope} scope`, 'Their lock, or our records of it, cannot be read.');
  return [];
}

function auditJournal(ws: Workspace, report: Report): void {
  const unfinished = findUnfinished(journalOf(ws.host));
  if (!unfinished) return;
  report.add(
    'unfinished-operation',
    { path: unfinished.path },
    `${unfinished.command ? `"${unfinished.command}"` : 'A change'} was interrupted, so some files may be half changed.`,
    unfinished.advice,
  );
}
