// A whole login to a guarded server, from asking what it wants to keeping the tokens.
import { PLAIN_CLIENT } from '../connection/client.js';
import { withConnection } from '../connection/connection.js';
import { isRefusedLogin, supplyToken } from '../connection/failures.js';
import type { HostedLaunch } from '../connection/launch.js';
import { Failure, onlyFailure } from '../model/errors.js';
import { scopesIn } from '../model/login.js';
import { boundTo } from '../state/login.js';
import { deleteSecrets, writeSecret } from '../system/keyring.js';
import { type BrowserLogin, logInByBrowser } from './browser-login.js';
import { checkAuthority, type Discovered, discover } from './discovery.js';
import { type Challenge, LoginRequired, loginFailed, noKeyring } from './failures.js';
import { oauthFetch } from './fetch.js';
import { replaceGrant, retire } from './logout.js';
import { newKey, seal } from './seal.js';
import { ServerLogin } from './server-login.js';
import type { LoginContext } from './stored-source.js';

type Attendance = Pick<BrowserLogin, 'signal' | 'invite'>;

/** Returns false when the server neither asks for a login nor offers one. */
export async function logIn(context: LoginContext, attendance: Attendance): Promise<boolean> {
  const { launch, settings, file, binding } = context;
  if (settings.clientCredentials) {
    await listTools(launch, attendance.signal);
    return true;
  }
  const fetchFn = oauthFetch(launch, attendance.signal);
  const { grant, refusal } = boundTo(binding, file.read());
  // Some servers list their tools to anyone, and ask only at a call.
  const challenge = (await challengeOf(context, attendance.signal)) ?? boundTo(binding, file.read()).refusal;
  const found = await discover(launch, settings, challenge, fetchFn).catch(onlyFailure);
  const offersNone = found instanceof Failure ? found.code === 'LOGIN_FAILED' : !found.isPublished;
  if (offersNone && !challenge) return false;
  if (found instanceof Failure) throw found;
  await checkAuthority(launch, found.authority, settings, file);
  const scopes = scopesIn(found.scopes, grant?.scopes, refusal?.isForScopes ? refusal.scopes : undefined);
  await obtainAndKeep(context, { ...found, scopes }, { ...attendance, settings, fetchFn });
  await checkAccepted(launch, attendance.signal);
  return true;
}

function listTools(launch: HostedLaunch, signal: AbortSignal): Promise<unknown> {
  return withConnection(launch, { client: PLAIN_CLIENT, signal }, (connection) => connection.catalogue());
}

/** What the server says to someone who is not logged in. */
async function challengeOf(context: LoginContext, signal: AbortSignal): Promise<Challenge | undefined> {
  const none = async (): Promise<undefined> => undefined;
  const anonymous = Object.assign(new ServerLogin(context), { token: none, replace: none });
  try {
    await listTools({ ...context.launch, login: anonymous }, signal);
    return undefined;
  } catch (error) {
    if (!isRefusedLogin(error)) throw error;
    return error instanceof LoginRequired ? error.challenge : { scopes: [] };
  }
}

/** Any other trouble with the server is no fault of the login. */
async function checkAccepted(launch: HostedLaunch, signal: AbortSignal): Promise<void> {
  const outcome = await listTools(launch, signal).catch(onlyFailure);
  if (!isRefusedLogin(outcome)) return;
  if (outcome instanceof LoginRequired && outcome.challenge.isForScopes) throw outcome;
  throw loginFailed(launch, 'it does not accept the token that its authorization server gave for this account.');
}

async function obtainAndKeep(
  { launch, file, binding }: LoginContext,
  found: Discovered,
  how: BrowserLogin,
): Promise<void> {
  const account = `${launch.scope}/${launch.name}/login/${crypto.randomUUID()}`;
  const key = newKey();
  // First, since only a write shows that the keyring is unlocked.
  await writeSecret(account, key).catch((failure: Failure) => {
    throw noKeyring(
      launch,
      failure,
      found.isPublished ? undefined : `If it takes a token instead: ${supplyToken(launch)}`,
    );
  });
  try {
    const { credentials, scopes } = await logInByBrowser(launch, found, how);
    const { refresh, expiresAt } = credentials.tokens;
    const grant = {
      account,
      binding,
      at: new Date().toISOString(),
      issuer: new URL(found.authority.url).origin,
      scopes,
      endsAt: refresh || !expiresAt ? undefined : new Date(expiresAt).toISOString(),
      sealed: seal(key, credentials),
    };
    const earlier = await replaceGrant(file, { grant, refusal: undefined });
    if (earlier) await retire(launch, earlier, credentials);
  } finally {
    if (file.read().grant?.account !== account) await deleteSecrets([account]);
  }
}
