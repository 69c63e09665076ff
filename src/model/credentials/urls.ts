// Hosted servers and webhooks often have their key in the path, where ids stand too.
import { isQuietRole, type Role, roleOf } from './names.js';
import { matchAt } from './pairs.js';
import type { Range } from './span.js';

export interface Segment extends Range {
  role: Role;
}

const AFTER_SCHEME = /:\/\/[^\s?#;,&"'<>()\\]*/y;

/** Sites whose paths are full of ids and digests, and carry no keys. */
const SITE_OF_IDS =
  /(?:^|[.@])(?:github(?:usercontent)?\.com|gitlab\.com|bitbucket\.org|huggingface\.co|(?:docs|drive)\.google\.com|notion\.(?:so|site)|figma\.com|airtable\.com|microsoftonline\.com|windows\.net|pythonhosted\.org|cloudflare\.com|youtube\.com)$/;

/** Addresses of stored files, whose paths are as random as any folder's. */
const STORAGE = /^(?:s3a?|gs|az|abfss?|hdfs|file|sqlite|ipfs|oci|docker)$/;

/** `key` is the name that the URL stands under. The query is left to be read as pairs. */
export function readUrl(text: string, scheme: Range, key: string): { segments: Segment[]; end: number } {
  const at = scheme.end;
  const url = matchAt(AFTER_SCHEME, text, at);
  const [host = '', ...parts] = url.slice(3).split('/');
  const segments: Segment[] = [];
  const end = at + url.length;
  const isPublic = STORAGE.test(text.slice(scheme.start, at)) || SITE_OF_IDS.test(host);
  if (host === '' || isPublic || /authority|issuer|jwks/i.test(key)) return { segments, end };
  // A service's own scheme may have `id:key` where others have `host:port`.
  if (/^[\w-]+:[\w-]{16,}$/.test(host)) segments.push({ start: at + 3, end: at + 3 + host.length, role: 'neutral' });
  let inWebhook = /hook/i.test(key) || host.includes('hook');
  let start = at + 3 + host.length + 1;
  let before = '';
  for (const part of parts) {
    segments.push({ start, end: start + part.length, role: inWebhook ? 'hint' : roleAfter(before) });
    inWebhook ||= /^(?:web)?hook/i.test(part);
    start += part.length + 1;
    before = part;
  }
  return { segments, end };
}

/** In `/projects/ID` and `/token/KEY`, a segment names the next. */
function roleAfter(segment: string): Role {
  if (!/^[A-Za-z_-]{2,24}\d{0,3}$/.test(segment)) return 'neutral';
  if (/^(?:servers|apps|raw|archive|runtimes|realms)$/.test(segment)) return 'public';
  const role = roleOf(segment);
  return isQuietRole(role) ? role : 'hint';
}
