// A whole login to a guarded server, from asking what it wants to keeping the tokens.
import { PLAIN_CLIENT } from '../connection/client.js';
import { withConnection } from '../connection/connection.js';
import { isRefusedLogin, supplyToken } from '../connection/failures.js';
import type { Token } from '../connection/launch.js';
import { Failure, onlyFailure } from '../model/errors.js';
import { scopesIn } from '../model/login.js';
import { boundTo } from '../state/login.js';
import { checkKeyringKeeps, deleteSecrets, writeSecret } from '../system/keyring.js';
import { logInByBrowser, type Person } from './browser-login.js';
import { ClientSource } from './client-source.js';
import { checkAuthority, type Discovered, discover, pinAuthority } from './discovery.js';
import { type Challenge, LoginRequired, loginFailed, noKeyring } from './failures.js';
import { replaceGrant, retire } from './logout.js';
import { revoke } from './revoke.js';
import { type Credentials, newKey, seal } from './seal.js';
import { ServerLogin } from './server-login.js';
import type { LoginContext } from './source.js';

export interface LoginRequest extends Person {
  /** Throws when the server has been removed or changed while the person was at the browser. */
  checkStillWanted(): void;
}

/** Returns the scopes that were asked for and not given; or undefined, when the server neither wants nor offers a login. */
export async function logIn(
  context: LoginContext,
  request: LoginRequest,
): Promise<{ notGranted: string[] } | undefined> {
  const { launch, settings, file, binding } = context;
  const { signal } = request;
  const { grant, refusal } = boundTo(binding, file.read());
  // Some servers list their tools to anyone, and ask only at a call.
  const challenge = (await challengeOf(context, signal)) ?? boundTo(binding, file.read()).refusal;
  if (settings.clientCredentials) return tryClient(context, challenge, signal);

  const found = await discover(context, challenge, signal).catch(onlyFailure);
  const offersNone = found instanceof Failure ? found.code === 'LOGIN_FAILED' : !found.isPublished;
  if (offersNone && !challenge) return undefined;
  if (found instanceof Failure) throw found;
  checkAuthority(context, found.authority);
  await checkCanKeep(context, found);

  const wanted = scopesIn(found.scopes, grant?.scopes, refusal?.isForScopes ? refusal.scopes : undefined);
  const { credentials, scopes } = await logInByBrowser(context, { ...found, scopes: wanted }, request);
  let lacksScopes: boolean;
  try {
    lacksScopes = await tryToken(
      context,
      { value: credentials.tokens.access, resource: found.authority.resource },
      signal,
    );
    request.checkStillWanted();
    await keep(context, credentials, scopes);
  } catch (error) {
    // With the same client, that could revoke the earlier login too.
    if (!(settings.clientId && file.read().grant)) await revoke(launch, credentials);
    throw error;
  }
  await pinAuthority(context, found.authority);
  // This fails, and notes the scopes for the next login.
  if (lacksScopes) await listTools(context, signal);
  return { notGranted: wanted.filter((scope) => !scopes.includes(scope) && scope !== 'offline_access') };
}

/** With `only`, it sends that token or none, in place of the stored one. */
function listTools(context: LoginContext, signal: AbortSignal, only?: { token?: Token }): Promise<unknown> {
  const none = async (): Promise<undefined> => undefined;
  // A refusal of a token that is not kept yet says nothing about the stored login.
  const fixed = only && { token: async () => only.token, replace: none, ...(only.token && { note: none }) };
  const launch = fixed ? { ...context.launch, login: Object.assign(new ServerLogin(context), fixed) } : context.launch;
  return withConnection(launch, { client: PLAIN_CLIENT, signal }, (connection) => connection.catalogue());
}

/** What the server says to someone who is not logged in. */
async function challengeOf(context: LoginContext, signal: AbortSignal): Promise<Challenge | undefined> {
  const outcome = await listTools(context, signal, {}).catch(onlyFailure);
  if (!(outcome instanceof Failure)) return undefined;
  if (!isRefusedLogin(outcome)) throw outcome;
  return outcome instanceof LoginRequired ? outcome.challenge : { scopes: [] };
}

/** Throws when the server refuses a new token. Returns whether it wants more scopes. Other trouble is not the login's. */
async function tryToken(context: LoginContext, token: Token | undefined, signal: AbortSignal): Promise<boolean> {
  const outcome = await listTools(context, signal, { token }).catch(onlyFailure);
  if (!isRefusedLogin(outcome)) return false;
  if (outcome instanceof LoginRequired && outcome.challenge.isForScopes) return true;
  throw loginFailed(
    context.launch,
    'it does not accept the token that its authorization server gave for this account.',
  );
}

async function tryClient(
  context: LoginContext,
  challenge: Challenge | undefined,
  signal: AbortSignal,
): Promise<{ notGranted: string[] }> {
  const source = new ClientSource(context);
  await source.answer(challenge, signal);
  if (await tryToken(context, await source.current(), signal)) await listTools(context, signal);
  await replaceGrant(context.file, { refusal: undefined });
  return { notGranted: [] };
}

/** So that nobody goes through the browser for tokens that cannot be kept. */
async function checkCanKeep({ launch, file }: LoginContext, { isPublished }: Discovered): Promise<void> {
  await checkKeyringKeeps().catch((failure: Failure) => {
    throw noKeyring(launch, failure, isPublished ? undefined : `If it takes a token instead: ${supplyToken(launch)}`);
  });
  await file.withTurn(async () => {});
}

async function keep(
  { launch, file, binding }: LoginContext,
  credentials: Credentials,
  scopes: string[],
): Promise<void> {
  const account = `${launch.scope}/${launch.name}/login/${crypto.randomUUID()}`;
  const key = newKey();
  const { refresh, expiresAt } = credentials.tokens;
  const grant = {
    account,
    binding,
    at: new Date().toISOString(),
    issuer: new URL(credentials.authority.issuer).origin,
    scopes,
    endsAt: refresh || !expiresAt ? undefined : new Date(expiresAt).toISOString(),
    sealed: seal(key, credentials),
  };
  await writeSecret(account, key);
  const earlier = await replaceGrant(file, { grant, refusal: undefined }).catch(async (error) => {
    await deleteSecrets([account]);
    throw error;
  });
  if (earlier) await retire(launch, earlier, credentials);
}
