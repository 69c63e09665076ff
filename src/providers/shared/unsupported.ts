import type { Field } from '../../model/definition.js';

/** The ways out, besides leaving the agent out. */
export type WayOut = 'guard' | 'extras' | 'rewrite';

/**
 * Why a definition or an entry does not fit a provider, as a clause that quotes no value.
 * `translator` turns it into a failure that names the agent.
 */
export class UnsupportedEntry extends Error {
  constructor(
    reason: string,
    readonly wayOut: WayOut = 'guard',
  ) {
    super(reason);
  }
}

const FIELD_NAMES = { command: 'the command', args: 'an argument', cwd: 'the working folder', url: 'the URL' };

export function describeField(field: Field, key?: string): string {
  if (field === 'env') return `the variable ${key} in env`;
  if (field === 'oauth') return `${key} in oauth`;
  return field === 'headers' ? `the header ${key}` : FIELD_NAMES[field];
}

export function wouldExpand(where: string): UnsupportedEntry {
  return new UnsupportedEntry(`${where} holds literal text that it would expand as a placeholder`);
}

export function noDefaults(where: string): UnsupportedEntry {
  return new UnsupportedEntry(`${where} has a default, and it has no way to give one`);
}
