import type { Logout } from '../login/logout.js';
import type { Subject } from '../model/steps.js';
import { LoginFile } from '../state/login.js';
import type { Store } from '../state/store.js';
import type { Plan } from './plan.js';

const NOTHING = { refusal: undefined, last: undefined, pinned: undefined };

export function planLogout(
  store: Store,
  { name, scope, ambiguous }: Subject,
  how: Pick<Logout, 'left' | 'needsKey'> = { left: NOTHING },
): Partial<Plan> {
  const path = store.loginPath(name);
  const record = new LoginFile(path).read();
  if (!Object.values(record).some(Boolean)) return {};
  const logouts = [{ name, scope, ambiguous, path, ...how }];
  const { grant } = record;
  if (!grant) return { logouts };
  return {
    logouts,
    // The journal deletes the key even after a crash, which leaves the tokens unreadable.
    secretsDropped: [grant.account],
    records: [{ name, scope, kind: 'login', action: 'remove', detail: grant.issuer }],
  };
}
