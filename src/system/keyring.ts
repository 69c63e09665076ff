import type { Entry } from '@napi-rs/keyring';
import { Failure, messageOf } from '../model/errors.js';

const SERVICE = 'agents-pack';
/** gnome-keyring now and then aborts as a client connects, and is then started again. The error has no code. */
const CRASHED = /disconnected from message bus/;
const RESTART_MS = 1000;

export function loadKeyring(): Promise<typeof import('@napi-rs/keyring')> {
  return import('@napi-rs/keyring');
}

async function withEntry<T>(account: string, use: (entry: Entry) => T, mayRetry = true): Promise<T> {
  try {
    const keyring = await loadKeyring();
    // Without this the library falls back to the kernel's keyring, which a restart empties.
    return use(new keyring.Entry(SERVICE, account, { linux: { store: 'secret-service' } }));
  } catch (error) {
    if (mayRetry && CRASHED.test(messageOf(error))) {
      await new Promise((resolve) => setTimeout(resolve, RESTART_MS));
      return withEntry(account, use, false);
    }
    throw new Failure(
      'KEYRING_UNAVAILABLE',
      `There is no lasting OS keyring here, or it is locked (${messageOf(error).split('\n')[0]}).`,
      'Unlock it, or refer to the secret as ${VAR} or ${file:PATH} in place of ${input:id}.',
    );
  }
}

export function readSecret(account: string): Promise<string | null> {
  return withEntry(account, (entry) => entry.getPassword());
}

/** Fails as a write would, so that nobody types a secret that cannot be kept. */
export async function checkKeyring(): Promise<void> {
  await readSecret('check');
}

/** A locked keyring may still say that it lacks an entry, so only a write shows that it can keep one. */
export async function checkKeyringKeeps(): Promise<void> {
  await writeSecret('check', 'check');
  await deleteSecrets(['check']);
}

export function writeSecret(account: string, value: string): Promise<void> {
  return withEntry(account, (entry) => entry.setPassword(value));
}

/** Gives how many could not be deleted. */
export async function deleteSecrets(accounts: readonly string[]): Promise<number> {
  let left = 0;
  for (const account of accounts) await withEntry(account, (entry) => entry.deletePassword()).catch(() => left++);
  return left;
}
