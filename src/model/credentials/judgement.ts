// Weighs one value against the role of its name: the more the name says, the less the value has to.
import { isHarmless } from './harmless.js';
import { isQuietRole, type Role } from './names.js';
import { isRandom, isSomewhatRandom } from './randomness.js';
import { BLANK, withDefaults } from './references.js';
import { isPublicShape } from './shapes.js';
import type { Certainty } from './span.js';

const SCHEME = /^\s*(?:(?:bearer|basic|token|bot|apikey|api-key|key)(?:\s+|%20))?/i;

/** Names of methods and algorithms, which end in digits as passwords do. */
const TECHNICAL =
  /^(?:sha|md|[hrep]s|aes|rsa|ed|x|ecdsa|secp|utf|base|oauth|auth|saml|ntlmv?|argon|pbkdf|tlsv?|sigv|krb|ipv|cl|pkcs|ec|v)\d/i;

/** The length of a leading word such as `Bearer `, which is no part of the credential. */
export function schemeLength(value: string): number {
  return SCHEME.exec(value)?.[0].length ?? 0;
}

/** `value` has its references blanked. Undefined when it is no credential as a whole, though it may hold one. */
export function judge(role: Role, value: string): Certainty | undefined {
  if (isQuietRole(role)) return undefined;
  const literal = withDefaults(value).trim();
  if (isHarmless(literal)) return undefined;
  // What stands beside a reference is mostly a user's name or a prefix.
  if (literal.includes(BLANK)) return isSomewhatRandom(literal) && role !== 'hint' ? 'likely' : undefined;
  if (role === 'password') return 'likely';
  if (role === 'secret') return isAboutSecret(literal) ? undefined : 'likely';
  if (isPublicShape(literal) || /^[[{]|^[\w ]+=[^=]+;/.test(literal)) return undefined;
  if (role === 'login' && isLogin(literal)) return 'likely';
  if (/^[\w.+-]+@[\w-]+\.[a-z.]+$/.test(literal)) return undefined;
  if (role === 'hint')
    return !/\s/.test(literal) && (isSomewhatRandom(literal) || isStrong(literal)) ? 'unsure' : undefined;
  if (isRandom(literal) || /^\$[A-Z_]+$/.test(literal)) return 'likely';
  return isSomewhatRandom(literal) || looksChosen(literal) ? 'unsure' : undefined;
}

/** A count, the symbol or address of a currency, or the path of a secret in a vault. */
function isAboutSecret(value: string): boolean {
  if (/^(?:-?\d{1,5}(?:\.\d+)?[a-z]?|[A-Z]{2,4}|0x[\da-fA-F]{40})$/.test(value)) return true;
  return /^[a-z][a-z-]*\/[a-z][\w/-]*$/.test(value) && !isSomewhatRandom(value);
}

/** `user:password`, or `user/password` where that is no path. */
export function isLogin(value: string): boolean {
  return (
    /^[\w.@+-]+[:/][^\s/:]\S*$/.test(value) && !/^[\d:]+$|:\d{1,5}$|^[a-z_-]+\/(?!pass|secret)[a-z_/-]+$/.test(value)
  );
}

/** Like a password or a code that a person chose: `hunter2`, `s3cret!`, `my-secret`, `AB12-CD34-EF56`. */
export function looksChosen(value: string): boolean {
  if (value.length < 6 || value.length > 128 || TECHNICAL.test(value)) return false;
  return (
    /^[A-Za-z]{3,}\d+$|^\d{10,}$|^[A-Z\d]{4,6}(?:-[A-Z\d]{4,6}){2,}$|[a-z]\d{3,}$|(?:secret|passw(?:or)?d)\d*$/.test(
      value,
    ) ||
    (/^[\w!@#$%^&*?.+-]+$/.test(value) && /[a-z][!@#$%^&]|\d[!@#$%^&*?]|[a-z]\d+[a-z]+\d/i.test(value))
  );
}

/** Has all that password rules ask for, which few other words do. */
export function isStrong(value: string): boolean {
  return (
    /^[\w!@#$%^&*?+-]{8,64}$/.test(value) &&
    // A cell of a spreadsheet.
    !/![A-Z]{1,2}\d+$/.test(value) &&
    [/[a-z]/, /[A-Z]/, /\d/, /[!#$^&]|@(?![\d^]|latest)|%(?![\dA-F]{2})/].every((wanted) => wanted.test(value))
  );
}
