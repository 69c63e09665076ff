// What the name of a variable, header, flag or member says about its value.

/**
 * - `password`, `secret`: the value is a credential, even if it reads like a word.
 * - `login`: the value is a user with a password, a token, or the name of a method.
 * - `key`: the name has a word for a credential, which may mean something else here.
 * - `hint`: the name has no such word, but its values are often credentials.
 * - `thing`: the value may be the id of something, such as a project.
 * - `public`: the value may look random without being a credential.
 */
export type Role = 'password' | 'secret' | 'login' | 'key' | 'hint' | 'neutral' | 'thing' | 'public';

function oneOf(list: string): (word: string | undefined) => boolean {
  let words: Set<string> | undefined;
  return (word = '') => {
    // Most runs never ask, so the set is built late.
    words ??= new Set(list.split(/\s+/));
    return words.has(word) || (word.endsWith('s') && words.has(word.slice(0, -1)));
  };
}

/** Says which copy, or in which spelling, and leaves the meaning to the word before it. */
const isQualifier = oneOf(`value val string str text plain raw data content json base b hex encoded v prod production
  dev development test staging live local old new primary secondary backup default ro rw`);

/** `TOKEN_FILE` and `AUTH_MODE` are about a credential without being one. */
const isProperty = oneOf(`file filename path dir directory folder location url uri endpoint host hostname port server
  source issuer audience domain name user username email type mode method scheme scope env var variable helper command
  cmd sock socket limit ttl timeout length len size count budget prefix suffix region provider enabled disabled required
  header param parameter field column attribute claim pattern regex format encoding algorithm alg algo expiry expiration
  expire lifetime age duration interval second sec minute hour day ms window threshold policy strategy store storage
  backend manager cache flow rotation separator delimiter stdin prompt level usage realm symbol decimal label style
  plugin profile mechanism alias mount ref engine`);

/** Ids and digests themselves, and what is written with one. */
const isPublic = oneOf(`id uuid guid ulid oid cid did arn urn sha md hash digest checksum integrity etag match
  fingerprint thumbprint traceparent commit checkout baseline rev revision ref tag version candidate image container
  address addr contract mint program public pubkey recipient cert certificate`);

const isThing = oneOf(`branch build release tenant subscription project workspace org organization organisation
  enterprise team account owner member zone database db page block board base table sheet spreadsheet doc document
  notebook gist drive folder file dir directory path root parent bucket channel guild space site collection dataset index
  model voice deployment instance cluster namespace environment region group repo repository blob tree issue ticket task
  job run request trace correlation device serial machine node agent assistant application customer company calendar
  playlist video view list dashboard pipeline workflow flow resource volume vault catalog warehouse portal property
  wallet audience name username host hostname domain slug label title prefix scope store subject principal entity record
  thread conversation message browser`);

const opensKey = oneOf(`api secret access private priv license licence master encryption encrypt crypto signing auth
  admin subscription consumer shared hmac jwt aes wallet security`);

/** Keys of a table or a map, and the public half of a pair. */
const opensPublicKey = oneOf(`public pub publishable site host gpg pgp kms sort foreign partition range row issue cache
  idempotency object s lookup index map flag feature message translation file doc document sheet spreadsheet`);

/** Keys that are mostly short names, but that some services draw at random and keep secret. */
const opensShortKey = oneOf('primary project space hash group config board repo dataset');

/** `MAX_TOKEN` is a count, `USE_PASSWORD` a switch, and `EOS_TOKEN` a piece of text. */
const isSwitch = oneOf(`no max min num use enable disable skip require allow ask show hide mask redact has is with
  without per eos bos pad stop pull existing first second page low high gpio`);

const isHint = oneOf(`session sess sessionid sid salt pepper seed code otp totp webhook hook license licence dsn access
  private hmac ticket sas sk ak`);

const PASSWORD =
  /(?:passw(?:or)?d|passwort|passphrase|passcode|(?<!by|com|sur|over|multi|tres)pass|pwd|psw|mnemonic)$|^(?:\w{0,5}pw|pin|psk|senha|contrasena|kennwort|passe)$/;
const SECRET = /(?:token|secret|authorization|cookie|bearer|jwt|keypair)$|^(?:pat|tok|tkn)$/;
const LOGIN = /(?:auth|authn|authentication|credentials?|creds?|login|userpass|userpwd)$/;
const KEY = /(?<!mon|tur|hot|hoc|don|whis)keys?$|(?:token|secret|password|cookie)s$|^sig$|^community$|signature$/;
const MENTION = /token|secret|pass|pw|mnemonic|key|cred|auth|cookie|sig|pat|bearer|jwt/i;

/** The loosest test: a word for a credential stands somewhere in the name, perhaps by chance. */
export function mentionsSecret(name: string): boolean {
  return MENTION.test(name);
}

/** Whether the value under this name is expected to be a credential. */
export function namesSecret(name: string): boolean {
  return isSecretRole(roleOf(name));
}

/** Whether the name is no sign of a credential at all. */
export function isQuietRole(role: Role): boolean {
  return role === 'neutral' || role === 'thing' || role === 'public';
}

export function isSecretRole(role: Role): boolean {
  return role === 'password' || role === 'secret' || role === 'login' || role === 'key';
}

/** In English the last word of a name says what the thing is, and the words before it say which. */
export function roleOf(name: string): Role {
  // These two stand beside nearly every text, and are spared the work.
  if (name === '' || name === 'url') return 'neutral';
  const words = wordsOf(name);
  while (words.length > 1 && isQualifier(words.at(-1)) && !isBase(words)) words.pop();
  const last = words.at(-1) ?? '';
  const before = words.slice(0, -1);
  const role = roleOfWord(last, before.at(-1));
  if (role) {
    const switched = isSwitch(before.at(-1)) || (role !== 'password' && isSwitch(before[0]));
    return isSecretRole(role) && switched ? 'hint' : role;
  }
  if (last === 'id' && /^(?:sess|session|secret|api)$/.test(before.at(-1) ?? '')) return 'hint';
  const roles = before.map((word, index) => roleOfWord(word, before[index - 1]) ?? 'neutral');
  const at = roles.findLastIndex(isSecretRole);
  const isAbout = (word: string): boolean => isProperty(word) || isId(word) || (roles[at] === 'login' && isThing(word));
  // `TOKEN_FOR_WORK`, or `API_KEY_DB`.
  if (at >= 0 && !words.slice(at + 1).some(isAbout)) return 'key';
  if (isPublic(last) || isId(last)) return 'public';
  return isThing(last) ? 'thing' : 'neutral';
}

/** `AIRTABLE_BASE` names a thing, while `KEY_BASE64` and `SECRET_KEY_BASE` do not. */
function isBase(words: readonly string[]): boolean {
  return words.at(-1) === 'base' && words.length === 2 && !mentionsSecret(words[0] ?? '');
}

function isId(word: string): boolean {
  return /^(?:ids?|arn|fingerprint|address|mint|contract|program|version|(?:client|user|tenant|project|account)id)$/.test(
    word,
  );
}

function wordsOf(name: string): string[] {
  return (name.slice(-128).match(/[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g) ?? []).map((word) =>
    word.toLowerCase(),
  );
}

function roleOfWord(word: string, before = ''): Role | undefined {
  if (/^(?:seed|recovery|secret|pass) (?:phrase|words)$/.test(`${before} ${word}`)) return 'password';
  if (PASSWORD.test(word)) return 'password';
  // `SESSION_COOKIE` is as often the name of one.
  if (word === 'cookie' && before) return 'key';
  if (SECRET.test(word)) return 'secret';
  if (LOGIN.test(word)) return 'login';
  if (KEY.test(word)) {
    const which = /keys?$/.test(word) ? word.replace(/keys?$/, '') || before : '';
    if (opensPublicKey(which)) return 'public';
    if (opensShortKey(which)) return 'hint';
    return opensKey(which) || which.endsWith('api') ? 'secret' : 'key';
  }
  if (word === 'hash' && before === 'api') return 'hint';
  // This header carries an API key, whatever its name says.
  if (word === 'team' && before === 'honeycomb') return 'neutral';
  if (word === 'sid' && before === 'account') return 'public';
  return isHint(word) || word.endsWith('sessid') || word.endsWith('sessionid') ? 'hint' : undefined;
}
