// Whether a name, and the value under it, speak of a credential.

const SECRET_WORD =
  /(?:token|secret|passw(?:or)?d|passphrase|mnemonic|(?:api|secret|access|private)_?keys?|credentials?|authorization|cookie|signature)(?:_|\d*$)|(?:^|_)(?:key|auth|pass|pwd?|pat|sig|bearer|jwt)(?:_|\d*$)/;
/** `TOKEN_FILE` and `AUTH_MODE` speak of a secret without being one. */
const ABOUT_A_SECRET =
  /(?:^|_)(?:file|path|dir|url|uri|endpoint|host|port|server|source|issuer|audience|domain|id|name|user|username|type|mode|method|scheme|scopes?|env|var|vars|helper|command|sock|limit|ttl|timeout|length|prefix|region|provider|enabled|required)$/;
const NO_SECRET =
  /^(?:no|max|use|enable|disable|skip)_|(?:^|_)(?:public|sort|primary|partition|project|space|issue|cache)_key$/;

const HARMLESS_VALUE = /^(?:|true|false|none|null|yes|no|on|off|auto|oauth2?|basic|bearer|[01]|(?:~|\.{1,2})[\\/].*)$/i;
const FILE_PATH =
  /^(?:(?:\$?\{[^}]*\}|\/[\w .@-]+)(?:\/[\w .@-]+)+|[A-Za-z]:[\\/].*|[\w./\\${}:-]+\.(?:json|pem|key|p12))$/;

export const ANY_REFERENCE = /\$\{[^}]{0,1024}\}|\{(?:env|file):[^}]{0,1024}\}/g;

export function namesSecret(name: string): boolean {
  const words = name
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .toLowerCase()
    .replace(/^-+/, '')
    .replace(/[^a-z0-9]+/g, '_');
  return SECRET_WORD.test(words) && !ABOUT_A_SECRET.test(words) && !NO_SECRET.test(words);
}

/** Whether a value says anything beyond its references. A reference's default counts. */
export function holdsLiteral(value: string): boolean {
  const literal = value.replace(ANY_REFERENCE, (reference) => /:-(.*)\}$/s.exec(reference)?.[1] ?? '');
  const rest = literal === value ? literal : literal.replace(/^[\w-]+=|^[\s:;]+$/, '');
  return !HARMLESS_VALUE.test(rest.trim());
}

/** For a name that speaks of a secret: whether this value is one. */
export function isCredential(name: string, value: string): boolean {
  // A key or credentials are as often a file as a value, PWD is a folder, and `--auth` chooses a method.
  const isFile = /key$|credentials$|^pwd$/i.test(name) && FILE_PATH.test(value);
  return holdsLiteral(value) && !isFile && !(/^-*auth$/.test(name) && /^[a-z]{1,12}$/.test(value));
}
