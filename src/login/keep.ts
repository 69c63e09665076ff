// Stores a new login, in place of any earlier one.
import { cancelled } from '../connection/failures.js';
import { ignore } from '../connection/waiting.js';
import { digest } from '../model/digest.js';
import type { Subject } from '../model/steps.js';
import type { Grant, LoginRecord } from '../state/login.js';
import { deleteSecrets, readSecret, writeSecret } from '../system/keyring.js';
import { revoke } from './revoke.js';
import { type Credentials, newKey, seal, unseal } from './seal.js';
import type { LoginContext } from './source.js';

export interface NewLogin extends Pick<Grant, 'scopes' | 'asked'>, Pick<LoginRecord, 'last'> {
  credentials: Credentials;
}

export async function keep(
  { launch, file, binding }: LoginContext,
  { credentials, scopes, asked, last }: NewLogin,
  signal: AbortSignal,
): Promise<void> {
  const account = `${launch.scope}/${launch.name}/login/${crypto.randomUUID()}`;
  const key = newKey();
  const { refresh, expiresAt } = credentials.tokens;
  const grant = {
    account,
    binding,
    at: new Date().toISOString(),
    issuer: new URL(credentials.authority.issuer).origin,
    client: digest(credentials.client.id),
    asked,
    scopes,
    endsAt: refresh || !expiresAt ? undefined : new Date(expiresAt).toISOString(),
    sealed: seal(key, credentials),
  };
  const stopIfAsked = (): void => {
    if (signal.aborted) throw cancelled(launch);
  };
  await writeSecret(account, key);
  const earlier = await file.replace({ grant, last, refusal: undefined }, stopIfAsked).catch(async (error) => {
    await deleteSecrets([account]);
    throw error;
  });
  if (!earlier) return;
  const earlierKey = await readSecret(earlier.account).catch(ignore);
  await deleteSecrets([earlier.account]);
  const replaced = earlierKey && unseal(earlierKey, earlier.sealed);
  if (replaced) await revokeBeside(launch, replaced, grant);
}

/** A server may keep one grant for each person and client, and would then revoke the `kept` tokens too. */
export async function revokeBeside(subject: Subject, unwanted: Credentials, kept: Grant | undefined): Promise<void> {
  if (kept?.client !== digest(unwanted.client.id)) await revoke(subject, unwanted);
}
