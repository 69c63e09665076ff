import type { Permit } from '../guard/warden.js';
import { Failure } from '../model/errors.js';
import { canonical } from '../model/json.js';
import { checkServer } from '../model/rules.js';
import { commandFor } from '../model/steps.js';
import { lackOf } from '../state/trust.js';
import type { Managed } from './lookup.js';
import { launchOf } from './resolve.js';
import { isOffHere, lackFailure } from './standing.js';
import type { Workspace } from './workspace.js';

/** Leave to call a server's approved tools, for the guard and for `call` alike. Throws the reason when there is none. */
export function permitFor(ws: Workspace, managed: Managed, timeout?: number): Permit {
  const { name, store, server } = managed;
  const lack = lackOf(store, name, server);
  if (lack) throw lackFailure(store, managed, server, lack);
  const { approval } = store.review(name);
  if (!approval || !server.enabled || isOffHere(ws, managed)) {
    const subject = server.enabled ? { name, scope: 'local' as const } : managed;
    throw new Failure('TOOL_REFUSED', `${name} is off.`, `Turn it on: ${commandFor('enable', subject)}`);
  }
  const { consent, secrets } = store.ledger.get(name);
  return {
    key: canonical([approval.definition, approval.digest, approval.tools, approval.at, consent?.at, secrets]),
    recording: approval.recording,
    tools: approval.tools,
    async launch() {
      checkServer(name, server);
      return launchOf(ws.host, store, managed, server, timeout);
    },
  };
}
