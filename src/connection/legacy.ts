import type { Channel } from './channel.js';
import { type EraAdapter, instructionsIn, OUR_CAPABILITIES, OUR_INFO } from './era.js';
import type { Peer } from './peer.js';
import { LEGACY_VERSION, LEGACY_VERSIONS, META, objectIn, withoutMeta } from './protocol.js';
import { ignore } from './waiting.js';

const ENVELOPE = [META.version, META.clientInfo, META.capabilities, META.logLevel];

export async function greetLegacy(peer: Peer, channel: Channel): Promise<EraAdapter> {
  const params = { protocolVersion: LEGACY_VERSION, capabilities: OUR_CAPABILITIES, clientInfo: OUR_INFO };
  const result = await peer.request({ method: 'initialize', params });
  const protocolVersion = String(result.protocolVersion);
  if (!LEGACY_VERSIONS.includes(protocolVersion)) throw new Error(`its protocol version is ${protocolVersion}.`);
  channel.setProtocolVersion?.(protocolVersion);
  // Awaited, or over HTTP the next request could overtake it.
  await channel.send({ jsonrpc: '2.0', method: 'notifications/initialized' });
  const instructions = instructionsIn(result);
  return {
    greeting: {
      era: 'legacy',
      protocolVersion,
      serverInfo: objectIn(result.serverInfo),
      capabilities: objectIn(result.capabilities),
      instructions,
    },
    request: (request) => peer.request({ ...request, params: withoutMeta(request.params, ENVELOPE) }),
    notify: (notification) => peer.notify(notification),
    instructions: async () => instructions,
    // A legacy server announces changes without a subscription.
    listen: ignore,
  };
}
