// Values that are no credential, even under a name that speaks of one.
import { isSomewhatRandom } from './randomness.js';

const SWITCH = /^(?:|true|false|none|null|nil|undefined|yes|no|on|off|auto|oauth2?|basic|bearer|[01])$/i;

/** What a setting or a sentence has in a credential's place. */
const PLAIN_WORD =
  /^(?:enabled?|disabled?|required|optional|always|never|prompt|ask|stdin|env|environment|file|keyring|keychain|default|empty|unset|unused|dummy|ollama|lm-studio|n\/a|(?:not|no)[ _-](?:needed|required|used|set|key)|is|was|to|and|or|in|for|needs|requires|must|flag|option|missing|invalid|expired|expects|takes|can|cannot|does|has|with|id|-)$/i;

/** Says where the credential is kept, or how to get it. */
const POINTER = /^(?:[a-z][\w+.:-]{0,40}:\/\/|arn:|(?:env|file|keyring|keychain|vault|cmd):|projects\/|\$\(|`|%\w+%$)/i;

const PATH_START = /^(?:(?:~[\w.-]*|\.{1,2}|\0+|\$[A-Z_]+|%\w+%|[A-Za-z]:)[\\/]|\\\\|@[./~])/;
const FILE_END =
  /\.(?:jsonl?|ya?ml|toml|ini|conf|cfg|env|txt|csv|pem|key|p8|p12|pfx|ppk|crt|pub|jks|gpg|db|sqlite3?|pickle|[cm]?js|ts|py|sh|jar|exe|log)$|^id_(?:rsa|ecdsa|ed25519)\w{0,20}$/i;

export function isSwitch(value: string): boolean {
  return SWITCH.test(value);
}

/** A key in base64 has slashes too, and may start with one. A path has a readable name before or after the first. */
export function isPath(value: string): boolean {
  if (PATH_START.test(value) || FILE_END.test(value)) return true;
  const first = /^\/([^/]+)/.exec(value)?.[1];
  if (first === undefined) return false;
  if (value.length === first.length + 1) return /^[\w .-]+$/.test(first) && !isSomewhatRandom(first);
  return /^(?:[a-z]{3,12}|[A-Z][a-z]{4,12})$|[^\w+=-]/.test(first) || !isSomewhatRandom(value);
}

export function isHarmless(value: string): boolean {
  return isSwitch(value) || PLAIN_WORD.test(value) || POINTER.test(value) || isPath(value);
}
