// A whole login to a guarded server, from asking what it wants to keeping the tokens.
import { PLAIN_CLIENT } from '../connection/client.js';
import { withConnection } from '../connection/connection.js';
import { isRefusedLogin, tokenInstead } from '../connection/failures.js';
import { type Refusal, START, type Token } from '../connection/launch.js';
import type { OAuthSettings } from '../model/definition.js';
import { Failure, onlyFailure } from '../model/errors.js';
import { scopesIn } from '../model/login.js';
import { boundTo, hasEnded } from '../state/login.js';
import { checkKeyringKeeps } from '../system/keyring.js';
import { readOnlyFailure } from '../system/writing.js';
import { logInByBrowser, type Person } from './browser-login.js';
import { explainRefusal } from './challenge.js';
import { ClientSource } from './client-source.js';
import { checkAuthority, type Discovered, discover, pinAuthority } from './discovery.js';
import { type Challenge, LoginRequired, loginFailed, noKeyring } from './failures.js';
import { keep, type NewLogin, revokeBeside } from './keep.js';
import { isAboutStart, noteAccepted, noteRefused, storable } from './refusals.js';
import type { LoginContext } from './source.js';

export interface LoginRequest extends Person, Pick<OAuthSettings, 'clientId' | 'callbackPort'> {
  /** Throws when the server has been removed or changed while the person was at the browser. */
  checkStillWanted(): void;
}

/** Returns the scopes that were asked for and not given; or undefined, when the server neither wants nor offers a login. */
export async function logIn(
  defined: LoginContext,
  request: LoginRequest,
): Promise<{ notGranted: string[] } | undefined> {
  const { file, binding } = defined;
  const { signal } = request;
  const { grant, refusal, last } = boundTo(binding, file.read());
  // Agents are given the bare command when a login ends, and that must then work.
  const { clientId = last?.clientId, callbackPort = request.clientId === '' ? undefined : last?.callbackPort } =
    request;
  const context = { ...defined, settings: withClient(defined.settings, { clientId, callbackPort }) };
  const asked = await challengeOf(context, signal);
  // Some servers list their tools to anyone, and ask only at a call.
  const challenge = asked ?? { scopes: refusal?.scopes ?? [], metadataUrl: refusal?.metadataUrl ?? last?.metadataUrl };
  if (context.settings.clientCredentials) return tryClient(context, challenge, signal);

  const found = await discover(context, challenge, signal).catch(onlyFailure);
  const offersNone = found instanceof Failure ? found.code === 'LOGIN_FAILED' : !found.isPublished;
  if (offersNone && !asked && !grant && (!refusal || isAboutStart(refusal))) {
    await noteAccepted(context, START);
    return undefined;
  }
  if (found instanceof Failure) throw found;
  checkAuthority(context, found.authority);
  await checkCanKeep(context, found);

  const scopes = scopesIn(found.scopes, grant?.asked, refusal?.isForScopes ? refusal.scopes : undefined);
  const granted = await logInByBrowser(context, { ...found, scopes }, request);
  const made = { binding, clientId, callbackPort, metadataUrl: storable(context, challenge.metadataUrl) };
  await keepIfGood(context, { ...granted, asked: scopes, last: made }, request);
  await pinAuthority(context, found.authority);
  return { notGranted: scopes.filter((scope) => !granted.scopes.includes(scope) && scope !== 'offline_access') };
}

/** A secret belongs to its own client. */
function withClient(settings: OAuthSettings, { clientId, callbackPort }: OAuthSettings): OAuthSettings {
  const client = clientId && clientId !== settings.clientId ? { clientId, clientSecret: undefined } : {};
  return { ...settings, ...client, callbackPort: callbackPort ?? settings.callbackPort };
}

/** Returns how listing the tools fails with this token, or with none. The stored login takes no part. */
async function failureWith(
  context: LoginContext,
  token: Token | undefined,
  signal: AbortSignal,
): Promise<Failure | undefined> {
  const none = async (): Promise<undefined> => undefined;
  const explain = async (refusal: Refusal): Promise<Failure> => explainRefusal(context, refusal);
  const launch = { ...context.launch, login: { token: async () => token, replace: none, explain, note: none } };
  const listing = withConnection(launch, { client: PLAIN_CLIENT, signal }, (connection) => connection.catalogue());
  const failure = await listing.then(none, onlyFailure);
  if (failure?.code === 'CANCELLED') throw failure;
  return failure;
}

/** What the server says to someone who is not logged in. */
async function challengeOf(context: LoginContext, signal: AbortSignal): Promise<Challenge | undefined> {
  const failure = await failureWith(context, undefined, signal);
  if (!failure) return undefined;
  if (!isRefusedLogin(failure)) throw failure;
  if (!context.settings.clientCredentials) await noteRefused(context, START, failure);
  return failure instanceof LoginRequired ? failure.challenge : { scopes: [] };
}

function lacksScopes(failure: Failure | undefined): boolean {
  return failure instanceof LoginRequired && failure.challenge.isForScopes === true;
}

/** A login that works gives way only to one that the server has accepted. Tokens that are not kept are revoked. */
async function keepIfGood(context: LoginContext, login: NewLogin, request: LoginRequest): Promise<void> {
  const { launch, file, binding } = context;
  const { credentials } = login;
  const token = { value: credentials.tokens.access, resource: credentials.authority.resource };
  let failure: Failure | undefined;
  try {
    failure = await failureWith(context, token, request.signal);
    const { grant, refusal } = boundTo(binding, file.read());
    if (isRefusedLogin(failure) && !lacksScopes(failure)) {
      throw loginFailed(launch, 'it does not accept the token that its authorization server gave for this account.');
    }
    if (failure && grant && !refusal && !hasEnded(grant)) {
      throw new Failure(failure.code, `${failure.message}\nThe earlier login stays.`, failure.hint);
    }
    request.checkStillWanted();
    await keep(context, login, request.signal);
  } catch (error) {
    await revokeBeside(launch, credentials, file.read().grant);
    throw error;
  }
  // So that the next login asks for them.
  if (failure instanceof LoginRequired) {
    await noteRefused(
      context,
      START,
      new LoginRequired(launch, failure.message, failure.challenge, file.read().grant?.account),
    );
  }
}

async function tryClient(
  context: LoginContext,
  challenge: Challenge,
  signal: AbortSignal,
): Promise<{ notGranted: string[] }> {
  const source = new ClientSource(context);
  await source.answer(challenge, signal);
  const failure = await failureWith(context, await source.current(), signal);
  if (failure) throw failure;
  await context.file.replace({ refusal: undefined });
  return { notGranted: [] };
}

/** So that nobody goes through the browser for tokens that cannot be kept. */
async function checkCanKeep({ launch, file }: LoginContext, { isPublished }: Discovered): Promise<void> {
  await checkKeyringKeeps().catch((failure: Failure) => {
    throw noKeyring(launch, failure, isPublished ? undefined : tokenInstead(launch));
  });
  const readOnly = readOnlyFailure(file.path);
  if (readOnly) throw readOnly;
}
