import { supplyToken } from '../../connection/failures.js';
import type { HostedLaunch } from '../../connection/launch.js';
import type { Invitation } from '../../login/browser-login.js';
import type { OAuthSettings, RemoteDefinition } from '../../model/definition.js';
import { Failure } from '../../model/errors.js';
import { ownAgent } from '../../model/events.js';
import { canLogIn } from '../../model/login.js';
import type { LoginResult } from '../../model/results.js';
import { usage } from '../../model/rules.js';
import { commandFor } from '../../model/steps.js';
import { ServerLog } from '../../state/log.js';
import { loginOf } from '../../state/login.js';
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
  checkCanLogIn(managed, definition);
  const launch = (await authorize(ws, managed, 'test').launch()) as HostedLaunch;
  const [{ logIn }, { contextOf }] = [
    await import('../../login/log-in.js'),
    await import('../../login/server-login.js'),
  ];
  const context = contextOf(launch);
  const settings = withClient(context.settings, options);
  const { timeout = DEFAULT_SECONDS, invite } = options;
  const late = AbortSignal.timeout(Math.ceil(1000 * timeout));
  const isNeeded = await withSignals((signal) =>
    logIn({ ...context, settings }, { signal: AbortSignal.any([signal, late]), invite }),
  ).catch((error) => {
    if (!late.aborted || !(error instanceof Failure) || error.code !== 'CANCELLED') throw asFailure(error);
    const again = commandFor('login', managed, '--timeout', String(Math.max(2 * timeout, DEFAULT_SECONDS)));
    throw new Failure('TIMED_OUT', `The login to ${name} was not finished within ${timeout} s.`, `Try again: ${again}`);
  });
  if (isNeeded) new ServerLog(store, name).append({ event: 'login', agent: ownAgent('login'), outcome: 'ok' });

  const after = new Workspace(ws.host);
  const login = loginOf(store, name, server);
  const repairs = repairSteps(managed, cellsOf(after, managed, server.targets), server.route);
  return { logins: [], server: { name, scope, login }, next: [...remainingSteps(after, managed, server), ...repairs] };
}

/** A secret belongs to its own client. */
function withClient(
  settings: OAuthSettings,
  { clientId = settings.clientId, callbackPort }: LoginOptions,
): OAuthSettings {
  const clientSecret = clientId === settings.clientId ? settings.clientSecret : undefined;
  return { ...settings, clientId, clientSecret, callbackPort: callbackPort ?? settings.callbackPort };
}

function checkCanLogIn(managed: Managed, definition: RemoteDefinition): void {
  const { name } = managed;
  const isSocket = definition.transport === 'ws';
  if (canLogIn(definition)) return;
  throw new Failure(
    'UNSUPPORTED',
    isSocket
      ? `${name} is reached by WebSocket, for which the protocol has no login.`
      : `${name} is sent an Authorization header, which a login would replace.`,
    isSocket
      ? `Supply a token: ${supplyToken(managed)}`
      : `To log in instead, first run: ${commandFor('update', managed, '--unset-header', 'Authorization')}`,
  );
}
