import { supplyToken } from '../../connection/failures.js';
import type { HostedLaunch } from '../../connection/launch.js';
import type { Invitation } from '../../login/browser-login.js';
import type { OAuthSettings, RemoteDefinition } from '../../model/definition.js';
import { Failure } from '../../model/errors.js';
import { ownAgent } from '../../model/events.js';
import { filled } from '../../model/json.js';
import { canLogIn } from '../../model/login.js';
import type { LoginResult } from '../../model/results.js';
import { usage } from '../../model/rules.js';
import { commandFor } from '../../model/steps.js';
import { ServerLog } from '../../state/log.js';
import { loginBinding, loginOf } from '../../state/login.js';
import { withSignals } from '../../system/subprocess.js';
import { asFailure } from '../../transaction/apply.js';
import { authorize } from '../../trust/authorize.js';
import { remainingSteps } from '../../trust/readiness.js';
import { cellsOf, repairSteps } from '../../workspace/cells.js';
import { findToRead, type Managed } from '../../workspace/lookup.js';
import { Workspace } from '../../workspace/workspace.js';
import { type AgentLoginOptions, logInFromAgents } from './agent-logins.js';

export type { Invitation };

const DEFAULT_SECONDS = 300;

export interface LoginOptions extends AgentLoginOptions, Pick<OAuthSettings, 'clientId' | 'callbackPort'> {
  /** Seconds for the whole login. */
  timeout?: number;
  invite(invitation: Invitation): void;
}

/** One login for all agents to a guarded server, and each agent's own to a direct one. */
export async function login(ws: Workspace, options: LoginOptions): Promise<LoginResult> {
  const managed = findToRead(ws, options);
  const { name, server } = managed;
  if (server.definition.transport === 'stdio') {
    throw new Failure(
      'UNSUPPORTED',
      `${name} is a command, and has no login.`,
      `Give it credentials with: ${commandFor('update', managed, '--env', 'NAME')}`,
    );
  }
  if (server.route === 'guarded') return logInGuard(ws, managed, server.definition, options);
  if (options.clientId || options.callbackPort) {
    throw usage(
      `${name} is direct, so each agent logs in with the client in its own entry.`,
      `Give those flags to: ${commandFor('update', managed)}`,
    );
  }
  return logInFromAgents(ws, managed, options);
}

async function logInGuard(
  ws: Workspace,
  managed: Managed,
  definition: RemoteDefinition,
  options: LoginOptions,
): Promise<LoginResult> {
  const { name, scope, store, server } = managed;
  checkCanLogIn(managed, definition, options);
  const launch = (await authorize(ws, managed, 'test').launch()) as HostedLaunch;
  const { logIn } = await import('../../login/log-in.js');
  const context = (await import('../../login/server-login.js')).contextOf(launch);
  const { clientId, callbackPort, invite } = options;
  const checkStillWanted = (): void => {
    const now = new Workspace(ws.host).store(scope).lock.get(name)?.definition;
    if (now && canLogIn(now) && loginBinding(now) === context.binding) return;
    throw new Failure(
      'CONCURRENT_OPERATION',
      `${name} was removed or changed during the login, which was not kept.`,
      'See how things stand: agents-pack mcp status',
    );
  };
  const outcome = await inTime(managed, options, (signal) =>
    logIn(context, { clientId, callbackPort, signal, invite, checkStillWanted }),
  );
  if (outcome) new ServerLog(store, name).append({ event: 'login', agent: ownAgent('login'), outcome: 'ok' });

  const after = new Workspace(ws.host);
  const repairs = repairSteps(managed, cellsOf(after, managed, server.targets), server.route);
  return {
    logins: [],
    server: { name, scope, login: loginOf(store, name, server), notGranted: filled(outcome?.notGranted) },
    next: [...remainingSteps(after, managed, server), ...repairs],
  };
}

async function inTime<T>(
  managed: Managed,
  { timeout = DEFAULT_SECONDS, noBrowser }: LoginOptions,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const late = AbortSignal.timeout(Math.ceil(1000 * timeout));
  try {
    return await withSignals((signal) => work(AbortSignal.any([signal, late])));
  } catch (error) {
    if (!late.aborted || !(error instanceof Failure) || error.code !== 'CANCELLED') throw asFailure(error);
    const flags = [
      ...(noBrowser ? ['--no-browser'] : []),
      ...(timeout < DEFAULT_SECONDS ? [] : ['--timeout', String(2 * timeout)]),
    ];
    throw new Failure(
      'TIMED_OUT',
      `The login to ${managed.name} was not finished within ${timeout} s.`,
      `Try again: ${commandFor('login', managed, ...flags)}`,
    );
  }
}

function checkCanLogIn(managed: Managed, definition: RemoteDefinition, { agents, clientId }: LoginOptions): void {
  const { name } = managed;
  if (agents) throw usage(`${name} is guarded, so one login serves all its agents.`, 'Leave --agents out.');
  if (clientId && definition.oauth?.clientCredentials) {
    throw usage(
      `${name} logs in with the client credentials of its definition.`,
      `Give --client-id to: ${commandFor('update', managed)}`,
    );
  }
  if (definition.transport === 'ws') {
    throw new Failure(
      'UNSUPPORTED',
      `${name} is reached by WebSocket, for which the protocol has no login.`,
      `Supply a token: ${supplyToken(managed)}`,
    );
  }
  if (!canLogIn(definition)) {
    throw new Failure(
      'UNSUPPORTED',
      `${name} is sent an Authorization header, which a login would replace.`,
      `To log in instead, first run: ${commandFor('update', managed, '--unset-header', 'Authorization')}`,
    );
  }
}
