// The requests to an authorization server's token and revocation endpoints. The SDK's own would throw away an answer
// for one odd field, and with it the only refresh token; and it has none for revocation.
import { isOutage } from '../connection/failures.js';
import type { HostedLaunch } from '../connection/launch.js';
import { addCredentials } from '../connection/scrub.js';
import { isRecord } from '../model/json.js';
import { scopesIn } from '../model/login.js';
import { type Answer, ask, fieldsIn, type Patience } from './contact.js';
import { authorityUnreachable, loginFailed } from './failures.js';
import type { Client, Credentials, Tokens } from './seal.js';

type Asker = Pick<Credentials, 'authority' | 'client'>;
type Form = Record<string, string | undefined>;

/** The errors that say nothing about the login. */
const PASSING_ERRORS = ['server_error', 'temporarily_unavailable', 'slow_down'];
const CLIENT_ERRORS = ['invalid_client', 'unauthorized_client'];
/** Some servers write a huge number for "never". */
const LONGEST_LIFE_SECONDS = 10 * 365 * 86_400;

/** The authorization server has answered, and said no. */
export class Denied extends Error {
  constructor(
    readonly code: string,
    description: unknown,
  ) {
    super(typeof description === 'string' && description ? `${code}: ${description}` : code);
  }

  get isAboutClient(): boolean {
    return CLIENT_ERRORS.includes(this.code);
  }
}

/**
 * Throws `Denied`, or a `Failure`. `scopes` is undefined when they are as requested. `rescue` is given a new refresh token
 * that comes in an answer of no other use.
 */
export async function requestTokens(
  launch: HostedLaunch,
  asker: Asker,
  form: Form,
  { rescue, ...patience }: Patience & { rescue?(refreshToken: string): Promise<void> },
): Promise<{ tokens: Tokens; scopes?: string[] }> {
  const { tokenUrl, resource } = asker.authority;
  const issuedAt = Date.now();
  const answer = await post(launch, asker, tokenUrl, { ...form, resource }, patience);
  const fields = fieldsIn(answer) ?? Object.fromEntries(new URLSearchParams(answer.text));
  const [access, refresh] = [fields.access_token, fields.refresh_token].map(
    (each) => (typeof each === 'string' && each) || undefined,
  );
  addCredentials(launch, [access, refresh]);
  if (!access || !/^[!-~]+$/.test(access) || /^dpop$/i.test(String(fields.token_type)) || answer.status >= 300) {
    if (refresh && answer.status < 300) await rescue?.(refresh);
    throw access && answer.status < 300
      ? loginFailed(launch, 'its authorization server gave no bearer token.')
      : refusalIn(launch, answer, fields);
  }
  const seconds = Number(fields.expires_in);
  const expiresAt = seconds > 0 && seconds < LONGEST_LIFE_SECONDS ? issuedAt + 1000 * seconds : undefined;
  const scopes = fields.scope ? scopesIn([fields.scope].flat().join(' ')) : undefined;
  return { tokens: { access, refresh: refresh ?? form.refresh_token, issuedAt, expiresAt }, scopes };
}

/** Any other status than OAuth's own, or a page, may come from a gateway. The body is never quoted: it may hold tokens. */
function refusalIn(launch: HostedLaunch, { status, text }: Answer, fields: Record<string, unknown>): Error {
  const { code, message } = isRecord(fields.error)
    ? fields.error
    : { code: fields.error, message: fields.error_description };
  const name = typeof code === 'string' ? code : `HTTP ${status}`;
  const isOAuth = name === 'invalid_grant' || CLIENT_ERRORS.includes(name) || (status === 200 && code !== undefined);
  const isDenial =
    (isOAuth || ([400, 401].includes(status) && !/^\s*</.test(text))) &&
    !isOutage(status) &&
    !PASSING_ERRORS.includes(name);
  return isDenial
    ? new Denied(name, message)
    : authorityUnreachable(launch, `it answered with HTTP ${status}, and no token`);
}

/** RFC 7009. Returns whether the server accepted. */
export async function revokeToken(
  launch: HostedLaunch,
  asker: Asker,
  url: string,
  form: Form,
  patience: Patience,
): Promise<boolean> {
  return (await post(launch, asker, url, form, patience)).status < 300;
}

async function post(
  launch: HostedLaunch,
  { authority, client }: Asker,
  url: string,
  form: Form,
  patience: Patience,
): Promise<Answer> {
  // A secret that is a private key is never sent.
  const proof = client.secret?.includes('-----BEGIN')
    ? { form: await (await import('./assertion.js')).assertionFor(launch, client, authority.issuer) }
    : proofOf(client);
  const pairs = Object.entries({ ...form, ...proof.form }).filter((pair): pair is [string, string] => !!pair[1]);
  const headers = { 'content-type': 'application/x-www-form-urlencoded', accept: 'application/json', ...proof.headers };
  return ask(launch, new URL(url), { method: 'POST', headers, body: String(new URLSearchParams(pairs)) }, patience);
}

function proofOf({ id, secret, method }: Client): { form?: Form; headers?: Record<string, string> } {
  if (!secret || method === 'none') return { form: { client_id: id } };
  if (method === 'client_secret_post') return { form: { client_id: id, client_secret: secret } };
  // RFC 6749 has both parts form-encoded, and many servers do not decode them. So only what decoding changes is encoded.
  const encoded = `${id.replace(/[%+:]/g, encodeURIComponent)}:${secret.replace(/[%+]/g, encodeURIComponent)}`;
  return { headers: { authorization: `Basic ${Buffer.from(encoded).toString('base64')}` } };
}
