// Remembers that a server wants a login, so that `status` can say so without contacting it.
import { START } from '../connection/launch.js';
import { scrubber } from '../connection/scrub.js';
import { ignore } from '../connection/waiting.js';
import { digest } from '../model/digest.js';
import { same } from '../model/json.js';
import { scopesIn } from '../model/login.js';
import { boundTo, type LoginRecord } from '../state/login.js';
import { LoginRequired } from './failures.js';
import type { LoginContext } from './source.js';

/** No answer waits long for this note, and none fails for it. */
const PATIENCE_MS = 1000;

export function loggedOut(binding: string): LoginRecord['refusal'] {
  return { binding, request: digest(START), scopes: [] };
}

export function isAboutStart({ request }: NonNullable<LoginRecord['refusal']>): boolean {
  return request === digest(START);
}

/** A server's text may repeat a secret of its definition, and this part of the file is not encrypted. */
export function storable({ launch }: LoginContext, text: string | undefined): string | undefined {
  return text && scrubber(launch, 'secret')(text) === text ? text : undefined;
}

export function noteRefused(context: LoginContext, request: string, failure: unknown): Promise<void> | undefined {
  if (!(failure instanceof LoginRequired)) return undefined;
  const { binding } = context;
  const { scopes, isForScopes, metadataUrl } = failure.challenge;
  return change(context, ({ grant, refusal }) => {
    // A person has logged in since.
    if (grant?.account !== failure.login) return refusal;
    return {
      binding,
      request: digest(request),
      scopes: scopesIn(
        refusal?.scopes,
        scopes.filter((scope) => storable(context, scope)),
      ),
      isForScopes: isForScopes || undefined,
      metadataUrl: storable(context, metadataUrl),
    };
  });
}

export function noteAccepted(context: LoginContext, request: string): Promise<void> | undefined {
  if (!context.file.lastRead?.refusal) return undefined;
  return change(context, ({ grant, refusal }) => {
    // With no token, a request that passes says nothing of another: the server may ask only for some.
    const wasToken = (grant !== undefined || context.settings.clientCredentials) && !refusal?.isForScopes;
    return wasToken || refusal?.request === digest(request) ? undefined : refusal;
  });
}

async function change(
  { file, binding }: LoginContext,
  next: (now: LoginRecord) => LoginRecord['refusal'],
): Promise<void> {
  const wanted = (): LoginRecord | undefined => {
    const now = boundTo(binding, file.read());
    const refusal = next(now);
    return same(refusal, now.refusal) ? undefined : { refusal };
  };
  const write = async (): Promise<void> => {
    const change = wanted();
    if (change) await file.write(change);
  };
  await Promise.resolve()
    .then(() => wanted() && file.withTurn(write, { patienceMs: PATIENCE_MS }))
    .catch(ignore);
}
