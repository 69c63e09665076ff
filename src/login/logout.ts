// Ends a login: deletes it here, and then has the authorization server revoke it.
import { Failure } from '../model/errors.js';
import { commandFor, type Subject } from '../model/steps.js';
import { LoginFile, type LoginRecord } from '../state/login.js';
import { deleteSecrets, readSecret } from '../system/keyring.js';
import { unseal } from './seal.js';

export interface Logout extends Subject {
  path: string;
  /** What is left in the file. */
  left: LoginRecord;
  /** Refuse, rather than delete tokens that a locked keyring keeps us from revoking. */
  needsKey?: boolean;
}

/** Reads the key now, since a removal deletes it. Returns the function that does the rest, and gives its notes. */
export async function prepareLogout(logout: Logout): Promise<() => Promise<string[]>> {
  const { name, path, left } = logout;
  const file = new LoginFile(path);
  const { account } = file.read().grant ?? {};
  const key =
    account &&
    (await readSecret(account).catch((failure: Failure) => {
      if (!logout.needsKey) return undefined;
      const hint = `Unlock it, so that they can be revoked. To delete them without that: ${commandFor('logout', logout, '--yes')}`;
      throw new Failure(failure.code, `The tokens of ${name} need the OS keyring. ${failure.message}`, hint);
    }));
  return async () => {
    const grant = await file.replace({ ...left, grant: undefined });
    file.tidy();
    if (!grant) return [];
    const isKeyLeft = (await deleteSecrets([grant.account])) > 0;
    const credentials = key ? unseal(key, grant.sealed) : undefined;
    const outcome = credentials ? await (await import('./revoke.js')).revoke(logout, credentials) : 'no-key';
    const why = {
      revoked: undefined,
      'not-offered': 'its authorization server has no way to revoke them',
      failed: 'its authorization server did not revoke them',
      'no-key': 'could not be revoked without their key from the OS keyring',
    }[outcome];
    return [
      why
        ? `The tokens of ${name} are deleted, but ${why}. To end their access now, withdraw it in your account at ${grant.issuer}.`
        : `The tokens of ${name} are revoked and deleted.`,
      ...(isKeyLeft && key ? [`The OS keyring still has their key, under "agents-pack". It opens nothing now.`] : []),
    ];
  };
}
