import type { Definition, ProviderId } from '../model/definition.js';
import { PROVIDERS } from './index.js';

/** The extras that change how a server is started or reached, by provider. */
export function directExtrasOf({ extras = {} }: Definition): [ProviderId, string[]][] {
  return (Object.keys(extras) as ProviderId[])
    .map((id): [ProviderId, string[]] => [
      id,
      PROVIDERS[id].directExtras.filter((key) => Object.hasOwn(extras[id] ?? {}, key)),
    ])
    .filter(([, keys]) => keys.length > 0);
}
