// What a person at a terminal may choose instead, when a change is refused.

import type { ProviderId } from '../model/definition.js';
import type { Failure } from '../model/errors.js';
import { inWords } from '../model/text.js';
import type { ChoiceOptions } from '../planning/choices.js';
import { indented } from '../views/layout.js';
import { cancelled, choose, confirm } from './prompts.js';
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
  if (typeof details.literalSecret === 'string' && !tried.plain?.includes(details.literalSecret)) {
    if (details.unsure) return askIfSecret(message, details.literalSecret, tried);
    const agrees = !tried.toKeyring && (await confirm(`${message} Keep it in the OS keyring, behind the guard?`, true));
    return agrees ? { toKeyring: true } : undefined;
  }
  if (typeof details.newCommand === 'string' && !tried.route) {
    terminal.draw('stderr', { diff: details.newCommand }, ({ diff }) => indented(diff.split('\n')));
    // A stray Enter must consent to nothing.
    return pick(message, [
      [undefined, 'Cancel'],
      [{ route: 'guarded' }, 'Put it behind the guard, and review it before it runs'],
      [{ route: 'direct' }, 'Let them run it, as shown'],
    ]);
  }
  if (code !== 'UNAVAILABLE' || !Array.isArray(details.available) || tried.allowUnavailable) return undefined;
  const available = tried.agents ? [] : (details.available as ProviderId[]);
  return pick(message, [
    ...(available.length > 0 ? [[{ agents: available }, `Go on with ${inWords(available)}`] as const] : []),
    [{ allowUnavailable: true }, 'Write the entries anyway'],
    [undefined, 'Cancel'],
  ]);
}

function askIfSecret(message: string, name: string, tried: Adjustment): Promise<Adjustment> {
  return pick(`${message} Is it one?`, [
    ...(tried.toKeyring ? [] : [[{ toKeyring: true }, 'Yes: keep it in the OS keyring, behind the guard'] as const]),
    [{ plain: [...(tried.plain ?? []), name] }, 'No: write it as it is'],
    [undefined, 'Cancel'],
  ]);
}

async function pick(
  question: string,
  choices: readonly (readonly [Adjustment | undefined, string])[],
): Promise<Adjustment> {
  const choice = await choose(question, choices);
  if (!choice) throw cancelled();
  return choice;
}
