import type { FetchLike } from '@modelcontextprotocol/client';
import { isOutage } from '../connection/failures.js';
import type { HostedLaunch } from '../connection/launch.js';
import { Failure } from '../model/errors.js';
import { ask, fieldsIn } from './contact.js';

/** What the SDK insists on, real servers leave out, and a login does not use. */
const FILLERS = {
  jwks_uri: 'https://unused.invalid',
  subject_types_supported: [],
  id_token_signing_alg_values_supported: [],
  response_types_supported: ['code'],
  redirect_uris: [],
};

/** The `fetch` for the SDK's discovery and registration. It keeps what the SDK would not report. */
export class SdkFetch {
  /** The status of the last answer that may be different later. */
  outage?: number;
  last?: { url: URL; status: number; fields?: Record<string, unknown> };

  constructor(
    private readonly launch: HostedLaunch,
    private readonly signal: AbortSignal,
  ) {}

  /** All but a JSON object with a good status becomes a 404, after which the SDK tries its next address. */
  readonly fetchFn: FetchLike = async (address, { method = 'GET', headers, body } = {}) => {
    const url = new URL(address);
    const request = {
      method,
      headers: Object.fromEntries(new Headers(headers)),
      body: body ? String(body) : undefined,
    };
    const answer = await ask(this.launch, url, request, { signal: this.signal }).catch((cause) => {
      // In discovery, the SDK ignores any other kind of error.
      throw new TypeError('fetch failed', { cause });
    });
    const { status } = answer;
    const fields = fieldsIn(answer);
    this.last = { url, status, fields };
    if (isOutage(status)) this.outage = status;
    return status < 300 && fields ? Response.json({ ...FILLERS, ...fields }) : new Response(null, { status: 404 });
  };
}

/** The failure behind an error of that `fetch`. */
export function fetchFailure(error: unknown): Failure | undefined {
  const { cause } = error as Error;
  return cause instanceof Failure ? cause : undefined;
}

/** The first field that the SDK found invalid. */
export function faultyField(error: unknown): string {
  return String((error as { issues?: { path: unknown[] }[] }).issues?.[0]?.path[0] ?? 'field');
}
