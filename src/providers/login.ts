import type { ProviderId } from '../model/definition.js';
import type { Step } from '../model/results.js';
import { step } from '../model/steps.js';
import { PROVIDERS } from './index.js';

/** The provider's own login command, if it has one here. One that is not installed yet is given its usual program. */
export function loginCommand(
  id: ProviderId,
  name: string,
  installed: (program: string) => boolean,
): string[] | undefined {
  const { login, programs } = PROVIDERS[id];
  const able = login.programs ?? programs;
  const program =
    able.length === 1 ? able[0] : (able.find(installed) ?? (programs.some(installed) ? undefined : able[0]));
  return login.args && program ? [program, ...login.args(name)] : undefined;
}

export function loginStep(id: ProviderId, argv: string[]): Step {
  return step(argv, `Log in from ${PROVIDERS[id].title}, if the server asks for it`, true);
}
