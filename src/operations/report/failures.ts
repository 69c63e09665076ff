import type { Server } from '../../model/definition.js';
import type { LoggedEvent } from '../../model/events.js';
import { waitsForLogin } from '../../model/login.js';
import { readFailures } from '../../state/failures.js';
import { loginOf } from '../../state/login.js';
import type { Store } from '../../state/store.js';

/** The failed starts and crashes that a person should hear of. */
export function failuresToShow(store: Store, name: string, server: Server): LoggedEvent[] {
  if (!server.enabled) return [];
  return readFailures(store, name).filter(({ code, at }) => {
    if (code !== 'AUTH_REQUIRED') return true;
    // Each agent logs in to a direct server by itself, so it is normal that we are turned away.
    if (server.route === 'direct') return false;
    // The login's own state says it better, and a later login has answered it.
    const login = loginOf(store, name, server);
    return !waitsForLogin(login) && at > (login?.at ?? '');
  });
}
