// A login is too long for Windows' keyring, and must be replaced in one step. So the keyring holds only a key, and the
// login lies encrypted in a file.
import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';

const CIPHER = 'aes-256-gcm';
const KEY_BYTES = 32;
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** An authorization server, and the resource that we ask it for. */
export interface Authority {
  issuer: string;
  tokenUrl: string;
  revocationUrl?: string;
  resource?: string;
}

export interface Client {
  id: string;
  /** Or a private key. */
  secret?: string;
  /** How the secret is sent, in OAuth's words. */
  method: string;
}

export interface Tokens {
  access: string;
  refresh?: string;
  /** In milliseconds since 1970. */
  issuedAt: number;
  expiresAt?: number;
}

/** All that is needed to use, refresh and revoke a login. */
export interface Credentials {
  /** The server's address and headers, with their references resolved. */
  address: string;
  headers: Record<string, string>;
  authority: Authority;
  client: Client;
  tokens: Tokens;
}

export function newKey(): string {
  return randomBytes(KEY_BYTES).toString('base64');
}

export function seal(key: string, credentials: Credentials): string {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv(CIPHER, Buffer.from(key, 'base64'), nonce);
  const encrypted = [cipher.update(JSON.stringify(credentials)), cipher.final()];
  return Buffer.concat([nonce, ...encrypted, cipher.getAuthTag()]).toString('base64');
}

/** Undefined when the key does not fit, or the text was changed. */
export function unseal(key: string, sealed: string): Credentials | undefined {
  const bytes = Buffer.from(sealed, 'base64');
  try {
    const nonce = bytes.subarray(0, NONCE_BYTES);
    const decipher = createDecipheriv(CIPHER, Buffer.from(key, 'base64'), nonce, { authTagLength: TAG_BYTES });
    decipher.setAuthTag(bytes.subarray(-TAG_BYTES));
    const plain = [decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()];
    return JSON.parse(Buffer.concat(plain).toString());
  } catch {
    return undefined;
  }
}

export function secretsIn({ tokens, client }: Credentials): string[] {
  return [tokens.access, tokens.refresh, client.secret].filter((secret) => secret !== undefined);
}
