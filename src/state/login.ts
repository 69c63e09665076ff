// The file that holds one server's login. Guards write it at any time, so it is outside the journal, with a lock of its own.
import * as v from 'valibot';
import type { RemoteDefinition, Server } from '../model/definition.js';
import { digest } from '../model/digest.js';
import { attempt, Failure } from '../model/errors.js';
import { filled } from '../model/json.js';
import { canLogIn, type LoginInfo } from '../model/login.js';
import { strings, text } from '../model/result-parts.js';
import { inspectFile, readBytes, sameBytes } from '../system/files.js';
import type { Marker } from '../system/presence.js';
import { holderIn, type TurnOptions, withTurn } from '../system/turns.js';
import { removeFile, removeFolderIfEmpty, replaceSynced } from '../system/writing.js';
import type { Store } from './store.js';
import { readStored, storedText } from './stored.js';

const RecordSchema = v.object({
  grant: v.optional(
    v.object({
      /** Where the keyring has the key. Each login has its own, so this also tells one login from the next. */
      account: v.string(),
      binding: v.string(),
      at: v.string(),
      issuer: v.string(),
      /** A digest of the client's id. */
      client: v.string(),
      /** The scopes that we asked for, and those that we got. */
      asked: strings,
      scopes: strings,
      /** Set when the tokens cannot be refreshed. */
      endsAt: text,
      /** What the authorization server said when it refused a refresh for good. */
      denial: text,
      /** The tokens and the client, encrypted. */
      sealed: v.string(),
    }),
  ),
  /** The last time that the server turned us away. It holds until a login, or until a request shows that it is over. */
  refusal: v.optional(
    v.object({
      binding: v.string(),
      /** A digest of what was refused. */
      request: v.string(),
      /** The scopes that the server asked for. */
      scopes: strings,
      isForScopes: v.optional(v.boolean()),
      metadataUrl: text,
    }),
  ),
  /** How the last login was made, for the next one. It outlasts a logout. */
  last: v.optional(
    v.object({ binding: v.string(), clientId: text, callbackPort: v.optional(v.number()), metadataUrl: text }),
  ),
  /** Digests of a client that has a secret, and of the authorization server that first took that secret. */
  pinned: v.optional(v.object({ client: v.string(), issuer: v.string() })),
});
export type LoginRecord = v.InferOutput<typeof RecordSchema>;
export type Grant = NonNullable<LoginRecord['grant']>;

const FORMAT = { schema: RecordSchema, migrations: [] };
/** How long a refresh waits for its answer. Giving up may lose the only refresh token, so it is long. */
export const REFRESH_MS = 60_000;
const PATIENCE_MS = REFRESH_MS + 5000;

export class LoginFile {
  #last?: { bytes: Buffer | undefined; record: LoginRecord };

  constructor(readonly path: string) {}

  /** Returns the same object until the file changes. A damaged file counts as none, since a login replaces it. */
  read(): LoginRecord {
    const bytes = readBytes(this.path);
    if (this.#last && sameBytes(bytes, this.#last.bytes)) return this.#last.record;
    const stored = attempt(() => readStored({ read: () => bytes }, this.path, FORMAT, 'you must then log in again'));
    if (stored instanceof Failure && stored.code !== 'MALFORMED_STATE') throw stored;
    const { grant, refusal, last, pinned } = stored instanceof Failure ? ({} as LoginRecord) : (stored ?? {});
    this.#last = { bytes, record: { grant, refusal, last, pinned } };
    return this.#last.record;
  }

  get lastRead(): LoginRecord | undefined {
    return this.#last?.record;
  }

  /** Replaces the parts that `change` names. Call it with the turn. */
  async write(change: LoginRecord): Promise<void> {
    const record = { ...this.read(), ...change };
    if (Object.values(record).some(Boolean)) await replaceSynced(this.path, storedText(FORMAT, record));
    else removeFile(this.path);
  }

  /** As `write`, after any refresh that is under way. So the grant that it returns, from before, has the last tokens. */
  replace(change: LoginRecord, whileWaiting?: () => void): Promise<Grant | undefined> {
    const write = async (): Promise<Grant | undefined> => {
      const { grant } = this.read();
      await this.write(change);
      return grant;
    };
    return this.withTurn(write, { whileWaiting });
  }

  /** Leaves nothing behind of a file that is gone. */
  tidy(): void {
    if (!inspectFile(this.path)) removeFolderIfEmpty(`${this.path}.turns`);
  }

  get isBusy(): boolean {
    return holderIn(`${this.path}.turns`) !== undefined;
  }

  withTurn<T>(work: () => Promise<T>, options: Partial<TurnOptions> = {}): Promise<T> {
    const tooLate = ({ pid }: Marker): Failure =>
      new Failure(
        'CONCURRENT_OPERATION',
        `Another agents-pack (process ${pid}) is busy with this login.`,
        'Let it finish or end it, then try again.',
      );
    return withTurn(`${this.path}.turns`, { patienceMs: PATIENCE_MS, tooLate, ...options }, work);
  }
}

/** A URL without its query, which holds options and does not make another server. */
export function addressOf(url: string): string {
  return url.replace(/[?#].*/s, '');
}

/** What a login was given for. Under another address, client or choice of scopes, it is not used. */
export function loginBinding({ url, oauth = {} }: RemoteDefinition): string {
  const { clientId, scopes, issuer, clientCredentials } = oauth;
  return digest({ address: addressOf(url), clientId, scopes, issuer, clientCredentials });
}

/** The parts of a record that hold for one definition. */
export function boundTo(binding: string, { grant, refusal, last }: LoginRecord): LoginRecord {
  return {
    last: last?.binding === binding ? last : undefined,
    grant: grant?.binding === binding ? grant : undefined,
    refusal: refusal?.binding === binding ? refusal : undefined,
  };
}

export function hasEnded({ denial, endsAt }: Grant): boolean {
  return denial !== undefined || (endsAt !== undefined && Date.parse(endsAt) <= Date.now());
}

/** From the file alone. Undefined for a server that has never asked for a login. */
export function loginOf(
  store: Store,
  name: string,
  { route, definition }: Pick<Server, 'route' | 'definition'>,
): LoginInfo | undefined {
  if (route !== 'guarded' || !canLogIn(definition)) return undefined;
  const { grant, refusal } = boundTo(loginBinding(definition), new LoginFile(store.loginPath(name)).read());
  const missingScopes = filled(refusal?.scopes.filter((scope) => !grant?.scopes.includes(scope)));
  const refused = refusal?.isForScopes ? ({ state: 'needs-scopes', missingScopes } as const) : undefined;
  if (definition.oauth?.clientCredentials) return refused ?? { state: refusal ? 'needed' : 'automatic' };
  if (!grant) return refusal && { state: 'needed' };
  const known = { at: grant.at, issuer: grant.issuer, scopes: grant.scopes };
  if (refused && !hasEnded(grant)) return { ...refused, ...known };
  return { state: refusal || hasEnded(grant) ? 'ended' : 'logged-in', ...known };
}
