// One refresh of a stored login. A refresh token is good for one use, and a second use may end the whole login.
import { quote } from '../connection/failures.js';
import { Failure, systemCode } from '../model/errors.js';
import type { Subject } from '../model/steps.js';
import { LoginFile, REFRESH_MS } from '../state/login.js';
import { describeFailedWrite } from '../system/writing.js';
import { contactFor } from './contact.js';
import { seal, type Tokens, unseal } from './seal.js';
import { Denied, requestTokens } from './token-requests.js';

export interface RefreshJob {
  subject: Subject;
  path: string;
  key: string;
  /** The sealed login that needs it. Any other in the file is newer, and the job is then done already. */
  stale: string;
  /** These two are as the definition gives them now, which may differ from the day of the login. */
  headers: Record<string, string>;
  clientSecret?: string;
}

/** `reason` has the authorization server's words. */
export type RefreshOutcome = 'refreshed' | 'needless' | { reason: string; isAboutClient: boolean };

export async function refresh(job: RefreshJob): Promise<RefreshOutcome> {
  const file = new LoginFile(job.path);
  try {
    return await file.withTurn(() => refreshInTurn(file, job));
  } catch (error) {
    if (error instanceof Failure || !systemCode(error)) throw error;
    const message = `Cannot refresh the login to ${job.subject.name}. ${describeFailedWrite(error)}`;
    throw new Failure('EXECUTION_FAILED', message, 'Fix that, then try again.');
  }
}

async function refreshInTurn(
  file: LoginFile,
  { subject, key, stale, headers, clientSecret }: RefreshJob,
): Promise<RefreshOutcome> {
  const { grant } = file.read();
  const held = grant?.sealed === stale ? unseal(key, stale) : undefined;
  if (!grant || !held?.tokens.refresh) return 'needless';
  if (grant.denial) return { reason: grant.denial, isAboutClient: false };
  // On a full disk this fails now, while the old token is still good.
  await file.write({ grant });

  const credentials = { ...held, headers, client: { ...held.client, secret: clientSecret ?? held.client.secret } };
  const launch = contactFor(subject, credentials);
  const form = { grant_type: 'refresh_token', refresh_token: held.tokens.refresh };
  const save = (tokens: Tokens): Promise<void> =>
    file.write({ grant: { ...grant, sealed: seal(key, { ...credentials, tokens }) } });
  const rescue = (refresh: string): Promise<void> => save({ ...held.tokens, refresh });
  try {
    await save((await requestTokens(launch, credentials, form, { limitMs: REFRESH_MS, rescue })).tokens);
    return 'refreshed';
  } catch (error) {
    if (!(error instanceof Denied)) throw error;
    const reason = quote(launch, error.message);
    // Only this answer is final. After any other, the next call tries again.
    if (error.code === 'invalid_grant') await file.write({ grant: { ...grant, denial: reason } });
    return { reason, isAboutClient: error.isAboutClient };
  }
}
