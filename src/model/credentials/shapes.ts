// Values that their issuer marks as secret or as public.
import { isSomewhatRandom } from './randomness.js';
import { blank } from './references.js';
import type { Span } from './span.js';

/** Randomness finds most tokens. These are found in paths and under public names too. */
const TOKEN =
  /(?<![\w-])(?:gh[pousr]_[A-Za-z0-9]{16,}|github_pat_\w{20,}|gl(?:pat|dt|rt)-[\w-]{16,}|sk-(?=[\w-]{0,200}\d)[\w-]{16,}|[sr]k_(?:live|test)_\w{10,}|fc-[0-9a-f]{32}|(?:xox[a-z]|xapp(?=-\d))-[\w-]{10,}|A[KS]IA[A-Z0-9]{16}|AIza[\w-]{30,}|GOCSPX-[\w-]{20,}|(?:npm|hf|ntn|sbp|lin_api|secret|whsec|shpat|gsk|dop_v1)_[A-Za-z0-9]{30,}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*|-----BEGIN [A-Z ]{0,40}PRIVATE KEY-----[^-]*)/g;

/** Ids with their type in front, publishable keys, addresses of wallets, and digests. */
const PUBLIC =
  /^(?:(?:org|proj|prj|team|acct|cus|price|asst|vs|file|thread|msg|req|user|usr|dpl|evt|pub|phc|cli(?=_\w{16}$)|sb_publishable|pk(?=[_-](?:live|test|lf)))[_-][\w-]+|(?:app|tbl|viw|rec|fld)[A-Za-z\d]{14}|0x[\da-fA-F]{40}|AC[\da-f]{32}|(?:age|npub|bc(?=1[qp]))1[a-z\d]{38,}|sha\d{1,3}-\S+)$/;

const PUBLIC_BLOCK =
  /-----BEGIN [A-Z ]{0,20}(?:PUBLIC KEY|CERTIFICATE)-----[^-]*|(?<=(?:ssh|ecdsa)-[\w-]{3,20} )AAAA[\w+/=]+/g;

export function tokenSpans(text: string): Span[] {
  const spans: Span[] = [];
  for (const { index, 0: token } of /[\w-]{10}/.test(text) ? text.matchAll(TOKEN) : []) {
    // `sk-` also starts ordinary names.
    if (token.startsWith('sk-') && !/[A-Za-z\d]{14}/.test(token) && !isSomewhatRandom(token)) continue;
    // A token that was pasted where a variable's name belongs takes its reference with it.
    const braces = index >= 2 && text.startsWith('${', index - 2) && text[index + token.length] === '}';
    const [start, end] = [index - (braces ? 2 : 0), index + token.length + Number(braces)];
    spans.push({ start, end, certainty: 'likely', kind: 'token' });
  }
  return spans;
}

export function isPublicShape(value: string): boolean {
  return PUBLIC.test(value);
}

/** Hides public keys and certificates from the search. */
export function blankPublicBlocks(text: string): string {
  return text.includes('AAAA') || text.includes('-----') ? text.replace(PUBLIC_BLOCK, blank) : text;
}
