import { loggedOut } from '../../login/refusals.js';
import { oauthOf } from '../../model/definition.js';
import { canLogIn, logInStep } from '../../model/login.js';
import { planLogout } from '../../planning/logout.js';
import { type Change, joinPlans } from '../../planning/plan.js';
import { loginBinding } from '../../state/login.js';
import { findToRead, type Query } from '../../workspace/lookup.js';

/** Logging out twice is no error. Without `needsKey`, it goes on when the keyring is out of reach. */
export function logout(query: Query, needsKey = true): Change {
  return {
    command: `logout ${query.name}`,
    plan(ws) {
      const managed = findToRead(ws, query);
      const { name, store, server } = managed;
      const { definition, route, enabled } = server;
      const isAutomatic = oauthOf(definition)?.clientCredentials;
      const binding = canLogIn(definition) && !isAutomatic ? loginBinding(definition) : undefined;
      const plan = planLogout(store, managed, {
        left: { refusal: binding ? loggedOut(binding) : undefined },
        needsKey,
      });
      if (plan.records && route === 'guarded' && binding) {
        return joinPlans([
          plan,
          { state: enabled ? 'needs-attention' : 'off', next: [logInStep(managed, 'Log in again')] },
        ]);
      }
      const notes = [
        `agents-pack holds no login to ${name}.`,
        route === 'direct' && definition.transport !== 'stdio' && 'It is direct, so log out in each agent.',
        isAutomatic && 'Its client credentials get a token at each start, and none is kept.',
      ];
      return joinPlans([plan, { notes: plan.records ? [] : [notes.filter(Boolean).join(' ')] }]);
    },
  };
}
