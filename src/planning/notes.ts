// What a person should know, or still do, once a server has changed.

import { type ProviderId, SCOPES, type Server } from '../model/definition.js';
import { unsetVariables } from '../model/references.js';
import { namesSecret } from '../model/secret-names.js';
import { describeSecret, findSecrets } from '../model/secrets.js';
import type { Subject } from '../model/steps.js';
import { inWords } from '../model/text.js';
import { PROVIDERS } from '../providers/index.js';
import { loginCommand, loginStep } from '../providers/login.js';
import type { Host } from '../system/host.js';
import { findProgram } from '../system/programs.js';
import { remainingSteps } from '../trust/readiness.js';
import { entryAt } from '../workspace/section.js';
import type { Workspace } from '../workspace/workspace.js';
import { type Decision, edits, writes } from './decide.js';
import type { Intent } from './intent.js';
import type { Plan } from './plan.js';

export function advise(
  ws: Workspace,
  plan: Plan,
  intent: Intent,
  decisions: readonly Decision[],
  lockChanged: boolean,
): void {
  const { name, server } = intent;
  for (const id of decisions.filter(edits).flatMap(({ providers }) => providers)) {
    if (PROVIDERS[id].needsRestart) plan.restart.add(id);
  }
  for (const decision of decisions) {
    noteSharing(ws, plan, intent, decision, lockChanged);
    noteLostSecrets(plan, intent, decision);
  }
  if (!server) return;
  const written = decisions.filter(writes).flatMap(({ providers }) => providers);
  // A server that a person has turned off, and did not ask about, needs no reminder.
  if (server.enabled || intent.authored !== undefined) plan.next.push(...remainingSteps(ws, intent, server));
  if (written.length === 0 && !(lockChanged && intent.authored)) return;

  const unset = unsetVariables(server.definition, ws.host.env);
  if (unset.length > 0) {
    plan.notes.add(
      `${inWords(unset)} ${unset.length > 1 ? 'are' : 'is'} not set here. ${name} needs that wherever the agent starts.`,
    );
  }
  if (intent.authored) noteDefinition(ws.host, plan, name, server);
  for (const id of written) noteProvider(ws, plan, intent, id);
  if (lockChanged) noteExtras(plan, name, server, decisions);
  const fresh = decisions.filter(
    ({ action, found, wanted }) =>
      action === 'add' || (action === 'update' && urlOf(found.actual) !== urlOf(wanted?.entry)),
  );
  if (mayNeedLogin(server)) {
    adviseLogin(
      ws.host,
      plan,
      name,
      fresh.flatMap(({ providers }) => providers),
    );
  }
}

const urlOf = (entry: unknown): unknown => (entry as { url?: unknown } | undefined)?.url;

/** A server that is sent a credential has no use for a login. */
function mayNeedLogin({ route, definition }: Server): boolean {
  return route === 'direct' && definition.transport !== 'stdio' && !Object.keys(definition.headers).some(namesSecret);
}

function adviseLogin(host: Host, plan: Plan, name: string, ids: readonly ProviderId[]): void {
  if (ids.length > 0) {
    plan.notes.add(
      `As added, ${name} is not logged in. Each agent keeps a login of its own; "agents-pack mcp login" runs them in turn.`,
    );
  }
  for (const id of ids) {
    const argv = loginCommand(host, id, name);
    if (argv) plan.next.push(loginStep(id, argv));
    else plan.notes.add(PROVIDERS[id].login.steps(name));
  }
}

function noteDefinition(host: Host, plan: Plan, name: string, { definition, route }: Server): void {
  if (definition.transport === 'http' && /\/sse\/?$/.test(definition.url)) {
    plan.notes.add(`The URL of ${name} ends in /sse. If it speaks the older SSE transport, it needs --transport sse.`);
  }
  if (definition.transport !== 'stdio' || definition.command.includes('${')) return;
  if ([definition.command, ...definition.args].some((word) => /^\.{1,2}[\\/]/.test(word))) {
    plan.notes.add(
      `${name} has a relative path. It is read from ${route === 'guarded' ? "the project's root, or your home at user scope" : 'whichever folder the agent starts it in'}.`,
    );
  } else if (!findProgram(host, definition.command)) {
    plan.notes.add(`${definition.command}, the command of ${name}, is not found here.`);
  }
}

/** One provider's own settings, such as a list of allowed tools, do not follow a server to the others. */
function noteExtras(plan: Plan, name: string, { definition }: Server, decisions: readonly Decision[]): void {
  const added = decisions.filter(({ action }) => action === 'add').flatMap(({ providers }) => providers);
  for (const [owner, extras] of Object.entries(definition.extras ?? {}) as [ProviderId, object][]) {
    if (added.some((id) => id !== owner)) {
      plan.notes.add(
        `${name} has ${inWords(Object.keys(extras))} in ${PROVIDERS[owner].title} alone. Other agents run it without.`,
      );
    }
  }
}

function noteLostSecrets(plan: Plan, { name, force }: Intent, decision: Decision): void {
  const [secret] = force && edits(decision) ? findSecrets(decision.found.actual) : [];
  if (secret) {
    plan.notes.add(
      `This deletes the literal secret in the ${describeSecret(secret)} of ${name} in ${decision.found.section.path}. No copy is kept.`,
    );
  }
}

function noteProvider(ws: Workspace, plan: Plan, { name, scope }: Subject, id: ProviderId): void {
  const provider = PROVIDERS[id];
  const waiting = provider.awaitsTrust?.(ws.host, scope, ws.project, ws.peek, name);
  if (waiting) plan.notes.add(waiting);
  // User scope never looks into a project for this.
  for (const other of scope === 'user' ? [] : ws.scopes().filter((each) => each !== scope)) {
    const section = ws.section(id, other);
    if (!section || entryAt(section, name) === undefined) continue;
    const [narrow, wide] = SCOPES.filter((each) => each === scope || each === other);
    plan.notes.add(`In ${provider.title}, ${name} at ${narrow} scope hides the one at ${wide} scope.`);
  }
}

/** An edit to a shared file reaches every provider that reads it. */
function noteSharing(
  ws: Workspace,
  plan: Plan,
  { name, scope }: Intent,
  decision: Decision,
  lockChanged: boolean,
): void {
  const { section } = decision.found;
  if (scope !== 'project' && !lockChanged) return;
  const former = plan.servers.at(-1)?.name === name ? (plan.servers.at(-1)?.before?.targets ?? []) : [];
  const others = ws
    .sections(scope, scope === 'project' ? undefined : former)
    .filter(({ key, provider: { id } }) => key === section.key && !decision.providers.includes(id))
    .filter(({ provider: { id } }) => former.includes(id) || (edits(decision) && ws.isInstalled(id)))
    .map(({ provider }) => provider.title);
  if (others.length === 0) return;
  plan.notes.add(
    `${section.path} is also read by ${inWords(others)}, which ${decision.action === 'remove' ? 'also loses' : 'will have'} ${name} there.`,
  );
}
