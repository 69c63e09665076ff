import type { Subject } from '../model/steps.js';
import { contactFor } from './contact.js';
import type { Credentials } from './seal.js';
import { revokeToken } from './token-requests.js';

const REVOKE_MS = 5000;

export type Revocation = 'revoked' | 'not-offered' | 'failed';

export async function revoke(subject: Subject, credentials: Credentials): Promise<Revocation> {
  const url = credentials.authority.revocationUrl;
  if (!url) return 'not-offered';
  const launch = contactFor(subject, credentials);
  const { access, refresh } = credentials.tokens;
  const send = (token: string, hint: string): Promise<boolean> =>
    revokeToken(launch, credentials, url, { token, token_type_hint: hint }, { limitMs: REVOKE_MS }).catch(() => false);
  // Many servers cannot revoke an access token, which soon expires by itself. So the refresh token decides.
  const [isRevoked] = await Promise.all([
    ...(refresh ? [send(refresh, 'refresh_token')] : []),
    send(access, 'access_token'),
  ]);
  return isRevoked ? 'revoked' : 'failed';
}
