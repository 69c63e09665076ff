// What we know of the settings that belong to one agent.

import * as v from 'valibot';
import { type Definition, inProviderOrder, isProviderId, type ProviderId } from '../model/definition.js';
import { attempt } from '../model/errors.js';
import { filled, type JsonObject, mapValues, merged, omit } from '../model/json.js';
import { referencesIn } from '../model/references.js';
import { PROVIDERS } from './index.js';

/** The extras that change how a server is started or reached, and that only their provider applies. */
export function directExtrasOf(definition: Definition): [ProviderId, string[]][] {
  const { extras = {} } = withSharedCwd(definition);
  return inProviderOrder(Object.keys(extras))
    .map((id): [ProviderId, string[]] => [
      id,
      PROVIDERS[id].directExtras.filter((key) => Object.hasOwn(extras[id] ?? {}, key)),
    ])
    .filter(([, keys]) => keys.length > 0);
}

/** A working folder means nothing to a URL, nor OAuth options to a command. */
export function withoutDirectExtras(definition: Definition): Definition {
  return withoutExtras(definition, (id) => PROVIDERS[id].directExtras);
}

export function withoutCwdExtras<D extends Definition>(definition: D): D {
  return withoutExtras(definition, () => ['cwd']);
}

/** Makes the `cwd` among the extras the definition's own, when the agents that honour theirs all have the same. */
export function withSharedCwd<D extends Definition>(definition: D): D {
  if (definition.transport !== 'stdio' || definition.cwd !== undefined) return definition;
  const folders = Object.entries(definition.extras ?? {}).flatMap(([id, { cwd }]) => {
    const read = isProviderId(id) && PROVIDERS[id].readCwd;
    return read && cwd && typeof cwd === 'string' ? [attempt(() => read(cwd))] : [];
  });
  const [cwd] = folders;
  const isShared = typeof cwd === 'string' && folders.every((each) => each === cwd);
  return isShared ? { ...withoutCwdExtras(definition), cwd } : definition;
}

/** The settings that mean the same to Claude Code as to the guard. The two also use the same redirect address. */
const ClaudeOAuthSchema = v.strictObject({
  clientId: v.optional(v.string()),
  callbackPort: v.optional(v.number()),
  scopes: v.optional(v.string()),
});

/** Makes Claude Code's OAuth settings the definition's own, when the guard can apply them all. */
export function withSharedOAuth(definition: Definition): Definition {
  const claudes = definition.extras?.claude?.oauth;
  if (definition.transport === 'stdio' || !v.is(ClaudeOAuthSchema, claudes)) return definition;
  const oauth = filled({ ...claudes, ...definition.oauth });
  return { ...withoutClaudesOAuth(definition), ...(oauth && { oauth }) };
}

/** The reverse, for a direct server. */
export function withClaudesOAuth(definition: Definition): Definition {
  if (definition.transport === 'stdio' || !v.is(ClaudeOAuthSchema, definition.oauth)) return definition;
  const { oauth, extras, ...rest } = definition;
  return {
    ...rest,
    extras: { ...extras, claude: merged(extras?.claude, { oauth: oauth as JsonObject }) as JsonObject },
  };
}

export function withoutClaudesOAuth<D extends Definition>(definition: D): D {
  return withoutExtras(definition, (id) => (id === 'claude' ? ['oauth'] : []));
}

function withoutExtras<D extends Definition>(definition: D, keysOf: (id: ProviderId) => readonly string[]): D {
  const kept = mapValues(definition.extras ?? {}, (extras, id) =>
    isProviderId(id) ? omit(extras, keysOf(id)) : extras,
  );
  const left = Object.entries(kept).filter(([, extras]) => Object.keys(extras).length > 0);
  return { ...definition, extras: filled(Object.fromEntries(left)) };
}

/** The settings that make an agent run a command: helpers such as `headersHelper`, and VS Code's `${command:…}`. */
export function commandSettingsOf(definition: Definition): [setting: string, command: unknown][] {
  // Under any provider's name, since providers may share a file.
  const isCommand = (key: string): boolean =>
    Object.values(PROVIDERS).some(({ commandExtras }) => commandExtras?.includes(key));
  const helpers = Object.values(definition.extras ?? {}).flatMap((extras) =>
    Object.entries(extras).filter(([key, value]) => isCommand(key) || JSON.stringify(value).includes('${command:')),
  );
  const placeholders = referencesIn(definition).filter(
    (each) => each.kind === 'native' && each.body.startsWith('command:'),
  );
  return [...helpers, ...placeholders.map(({ source }): [string, string] => [source, source])];
}
