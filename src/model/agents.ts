import { PROVIDER_IDS, type ProviderId } from './definition.js';
import { usage } from './rules.js';
import { didYouMean, inWords, quotedIfWord } from './text.js';

/** What `--agents` says. The two words depend on what is installed, so they are resolved later. */
export type AgentChoice = readonly (ProviderId | 'all' | 'detected')[];

export function parseAgent(word: string): ProviderId {
  const id = PROVIDER_IDS.find((each) => each === word.toLowerCase());
  if (id) return id;
  throw usage(
    `There is no agent ${quotedIfWord(word)}.${didYouMean(word, PROVIDER_IDS)}`,
    `Choose from ${inWords(PROVIDER_IDS)}.`,
  );
}

export function parseAgentChoice(list: string): AgentChoice {
  const words = list.split(/[\s,]+/).filter(Boolean);
  if (words.length === 0) throw usage('The list of agents is empty.', 'Give a list, as in --agents claude,codex.');
  return words.map((word) => (word === 'all' || word === 'detected' ? word : parseAgent(word)));
}

/** Says that a lock names agents that this version does not know, if it does. */
export function unknownAgentNotes(
  name: string,
  { unknownTargets = [] }: { unknownTargets?: readonly string[] },
): string[] {
  return unknownTargets.map(
    (id) =>
      `${name} is also meant for "${id}", an agent that this version does not know. It stays in the lock; upgrade agents-pack to write it there, or edit its targets in the lock.${didYouMean(id, PROVIDER_IDS)}`,
  );
}
