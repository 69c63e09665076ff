import type { Subject } from '../model/steps.js';
import { LoginFile } from '../state/login.js';
import type { Store } from '../state/store.js';
import type { Plan } from './plan.js';

/** With a `binding` the server stays, and waits for another login. */
export function planLogout(store: Store, { name, scope, ambiguous }: Subject, binding?: string): Partial<Plan> {
  const path = store.loginPath(name);
  const { grant, refusal, pinned } = new LoginFile(path).read();
  if (!grant && !refusal && !pinned) return {};
  const logouts = [{ name, scope, ambiguous, path, binding }];
  if (!grant) return { logouts };
  return {
    logouts,
    // The journal deletes the key even after a crash, which leaves the tokens unreadable.
    secretsDropped: [grant.account],
    records: [{ name, scope, kind: 'login', action: 'remove', detail: grant.issuer }],
  };
}
