import type { Channel, Listener } from './channel.js';
import type { Launch } from './launch.js';

/** Loads only the code that this transport needs. */
export async function createChannel(launch: Launch, listener: Listener): Promise<Channel> {
  if (launch.transport === 'stdio') return new (await import('./stdio.js')).StdioChannel(launch, listener);
  if (launch.transport === 'ws') return (await import('./websocket.js')).webSocketChannel(launch, listener);
  if (launch.transport === 'sse') return (await import('./sse.js')).sseChannel(launch, listener);
  return new (await import('./http.js')).HttpChannel(launch, listener);
}
