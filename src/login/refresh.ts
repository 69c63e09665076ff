// One refresh of a stored login. A refresh token is good for one use, and a second use may end the whole login.

import { quote } from '../connection/failures.js';
import { Failure, systemCode } from '../model/errors.js';
import type { Subject } from '../model/steps.js';
import { LoginFile } from '../state/login.js';
import type { Turn } from '../system/turns.js';
import { describeFailedWrite } from '../system/writing.js';
import { contactFor, oauthFetch } from './fetch.js';
import { refreshAuthorization } from './sdk.js';
import { seal, secretsIn, unseal } from './seal.js';
import { Denied, requestTokens } from './token-requests.js';

export interface RefreshJob {
  subject: Subject;
  path: string;
  key: string;
  /** The sealed login that needs it. Any other in the file is newer, and the job is then done already. */
  stale: string;
  /** A registered client's secret as it is now, which may have changed since the login. */
  clientSecret?: string;
}

/** `denied` has ended the login, and the file says why. */
export type RefreshOutcome = 'refreshed' | 'needless' | 'denied';

export async function refresh(job: RefreshJob, onTurn?: (turn: Turn) => void): Promise<RefreshOutcome> {
  const file = new LoginFile(job.path);
  try {
    return await file.withTurn((turn) => {
      onTurn?.(turn);
      return refreshInTurn(file, job);
    });
  } catch (error) {
    if (error instanceof Failure || !systemCode(error)) throw error;
    const message = `Cannot refresh the login to ${job.subject.name}. ${describeFailedWrite(error)}`;
    throw new Failure('EXECUTION_FAILED', message, 'Fix that, then try again.');
  }
}

async function refreshInTurn(
  file: LoginFile,
  { subject, key, stale, clientSecret }: RefreshJob,
): Promise<RefreshOutcome> {
  const { grant } = file.read();
  const held = grant?.sealed === stale && !grant.endsAt ? unseal(key, stale) : undefined;
  const refreshToken = held?.tokens.refresh;
  if (!grant || !held || !refreshToken) return 'needless';
  // On a full disk this fails now, while the old token is still good.
  await file.write({ grant });

  const credentials = { ...held, client: { ...held.client, ...(clientSecret && { client_secret: clientSecret }) } };
  const launch = contactFor(subject, held.address, secretsIn(credentials));
  const save = async (change: Partial<typeof grant>): Promise<void> => {
    // The turn may have been given up meanwhile.
    if (file.read().grant?.sealed === stale) await file.write({ grant: { ...grant, ...change } });
  };
  try {
    const { scope: _, ...tokens } = await requestTokens(launch, credentials, oauthFetch(launch), (options) =>
      refreshAuthorization(held.authority.url, { ...options, refreshToken }),
    );
    await save({ sealed: seal(key, { ...credentials, tokens }) });
    return 'refreshed';
  } catch (error) {
    if (!(error instanceof Denied)) throw error;
    await save({ endsAt: new Date(0).toISOString(), denial: quote(launch, error.message) });
    return 'denied';
  }
}
