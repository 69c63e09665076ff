import type { Era } from '../model/catalogue.js';
import type { Channel } from './channel.js';
import type { Client } from './client.js';
import type { EraAdapter } from './era.js';
import { isRefusedLogin } from './failures.js';
import type { Launch } from './launch.js';
import { greetLegacy } from './legacy.js';
import { greetModern } from './modern.js';
import type { Peer } from './peer.js';
import { within } from './waiting.js';

const DISCOVER_MS = 3000;

/** Finds an era that the server speaks, on one channel, so that no command is started twice. */
export async function handshake(
  launch: Launch,
  peer: Peer,
  channel: Channel,
  client: Client,
  known?: Era,
): Promise<EraAdapter> {
  const legacy = (): Promise<EraAdapter> => greetLegacy(peer, channel, client);
  const modern = (): Promise<EraAdapter> => greetModern(peer, channel, client);
  // Legacy servers may ignore `server/discover` or die of it, whereas modern ones refuse `initialize` and live on.
  if (launch.transport !== 'http' || known === 'legacy') return legacy().catch(orElse(modern));
  // Over HTTP the modern era comes first: a server of both tends to serve the legacy one without a session, and so
  // without elicitation or notifications.
  const discovery = modern();
  if (known) return discovery.catch(orElse(legacy));
  const waitMs = Math.min(DISCOVER_MS, launch.timeoutMs / 4);
  const found = await within<EraAdapter | undefined>(waitMs, discovery, () => undefined).catch(() => undefined);
  return found ?? legacy().catch(orElse(() => discovery));
}

/** Tries the other era after a refusal. When both fail, reports a missing login, or else the first failure. */
function orElse(other: () => Promise<EraAdapter>): (first: unknown) => Promise<EraAdapter> {
  return (first) =>
    other().catch((second) => {
      throw isRefusedLogin(second) ? second : first;
    });
}
