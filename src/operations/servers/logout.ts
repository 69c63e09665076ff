import { canLogIn, logInStep } from '../../model/login.js';
import { planLogout } from '../../planning/logout.js';
import { type Change, joinPlans } from '../../planning/plan.js';
import { loginBinding } from '../../state/login.js';
import { findToRead, type Query } from '../../workspace/lookup.js';

/** Logging out twice is no error. */
export function logout(query: Query): Change {
  return {
    command: `logout ${query.name}`,
    plan(ws) {
      const managed = findToRead(ws, query);
      const { name, store, server } = managed;
      const { definition, route, enabled } = server;
      const waits = route === 'guarded' && canLogIn(definition) && !definition.oauth?.clientCredentials;
      const plan = planLogout(store, managed, waits ? loginBinding(definition) : undefined);
      if (plan.records?.length) {
        return joinPlans([
          plan,
          waits ? { state: enabled ? 'needs-attention' : 'off', next: [logInStep(managed, 'Log in again')] } : {},
        ]);
      }
      const why =
        route === 'direct' && definition.transport !== 'stdio'
          ? 'It is direct, so log out in each agent.'
          : canLogIn(definition) && !waits && 'Its client credentials get a token at each start, and none is kept.';
      return joinPlans([{ notes: [`agents-pack holds no login to ${name}.${why ? ` ${why}` : ''}`] }]);
    },
  };
}
