// What a person at a terminal may choose instead, when a change is refused.

import type { ProviderId } from '../model/definition.js';
import { Failure } from '../model/errors.js';
import { questionIn, type SecretQuestion } from '../model/secret-advice.js';
import { inWords } from '../model/text.js';
import type { ChoiceOptions } from '../planning/choices.js';
import { indented } from '../views/layout.js';
import { cancelled, choose, confirm } from './prompts.js';
import { hasKeyring } from './secrets.js';
import type { Terminal } from './terminal.js';

/** The answers so far, as the options that a script would have given. */
export type Adjustment = Pick<ChoiceOptions, 'agents' | 'allowUnavailable' | 'toKeyring' | 'route' | 'plain'>;

export function adjusted<T extends Adjustment>(options: T, adjustment: Adjustment): T {
  return { ...options, ...adjustment, plain: [...(options.plain ?? []), ...(adjustment.plain ?? [])] };
}

/** Returns the adjustment to try next, or undefined when there is nothing to offer. */
export async function offerWayOut(
  terminal: Terminal,
  failure: Failure,
  tried: Adjustment,
): Promise<Adjustment | undefined> {
  const { code, message, details } = failure;
  const question = questionIn(failure);
  if (question) return askAboutSecret(failure, question, tried);
  if (typeof details.newCommand === 'string' && !tried.route) {
    terminal.draw('stderr', { diff: details.newCommand }, ({ diff }) => indented(diff.split('\n')));
    // A stray Enter must consent to nothing.
    return pick<Adjustment>(message, [
      [undefined, 'Cancel'],
      [{ route: 'guarded' }, 'Put it behind the guard, and review it before it runs'],
      [{ route: 'direct' }, 'Let them run it, as shown'],
    ]);
  }
  if (code !== 'UNAVAILABLE' || !Array.isArray(details.available) || tried.allowUnavailable) return undefined;
  const available = tried.agents ? [] : (details.available as ProviderId[]);
  return pick<Adjustment>(message, [
    ...(available.length > 0 ? [[{ agents: available }, `Go on with ${inWords(available)}`] as const] : []),
    [{ allowUnavailable: true }, 'Write the entries anyway'],
    [undefined, 'Cancel'],
  ]);
}

/** Only the guard reads the keyring, so this answer overrules `--direct`. */
const TO_KEYRING: Adjustment = { toKeyring: true, route: 'guarded' };

async function askAboutSecret(
  { code, details }: Failure,
  { secret, statement, fitsKeyring, withoutKeyring }: SecretQuestion,
  tried: Adjustment,
): Promise<Adjustment | undefined> {
  if (tried.plain?.includes(secret.name)) return undefined;
  const canKeep = !tried.toKeyring && fitsKeyring && (await hasKeyring());
  const refusal = new Failure(code, statement, withoutKeyring, details);
  if (secret.certainty !== 'unsure') {
    if (canKeep && (await confirm(`${statement} Keep it in the OS keyring, behind the guard?`, true)))
      return TO_KEYRING;
    throw refusal;
  }
  const answer = await pick<Adjustment | Failure>(`${statement} Is it one?`, [
    canKeep
      ? [TO_KEYRING, 'Yes: keep it in the OS keyring, behind the guard']
      : [refusal, 'Yes: stop, and say what to do'],
    [{ plain: [...(tried.plain ?? []), secret.name] }, 'No: write it as it is'],
    [undefined, 'Cancel'],
  ]);
  if (answer instanceof Failure) throw answer;
  return answer;
}

async function pick<T>(question: string, choices: readonly (readonly [T | undefined, string])[]): Promise<T> {
  const choice = await choose(question, choices);
  if (!choice) throw cancelled();
  return choice;
}
