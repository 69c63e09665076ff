// A client that proves itself with a private key (`private_key_jwt`).
import { createPrivateKey } from 'node:crypto';
import type { HostedLaunch } from '../connection/launch.js';
import { loginFailed } from './failures.js';
import { createPrivateKeyJwtAuth } from './sdk.js';
import type { Client } from './seal.js';

const CURVE_ALGORITHMS: Record<string, string> = { prime256v1: 'ES256', secp384r1: 'ES384', secp521r1: 'ES512' };

/** Returns the fields to add to a request. */
export async function assertionFor(
  launch: HostedLaunch,
  { id, secret = '' }: Client,
  audience: string,
): Promise<Record<string, string>> {
  const form = new URLSearchParams();
  try {
    const key = createPrivateKey(secret);
    const alg =
      key.asymmetricKeyType === 'rsa' ? 'RS256' : (CURVE_ALGORITHMS[key.asymmetricKeyDetails?.namedCurve ?? ''] ?? '');
    const privateKey = String(key.export({ type: 'pkcs8', format: 'pem' }));
    await createPrivateKeyJwtAuth({ issuer: id, subject: id, audience, privateKey, alg })(
      new Headers(),
      form,
      audience,
    );
  } catch {
    // The library's words are left out, since they may quote the key.
    throw loginFailed(
      launch,
      "its client's private key cannot be used.",
      'Give an RSA or EC key, as PEM with no passphrase.',
    );
  }
  return Object.fromEntries(form);
}
