import type { ProviderId } from '../model/definition.js';
import { Failure, throwAll } from '../model/errors.js';
import type { Verification } from '../model/results.js';
import type { Subject } from '../model/steps.js';
import { shellLine } from '../model/text.js';
import { PROVIDERS, programOf } from '../providers/index.js';
import { runQuietly } from '../system/subprocess.js';
import { hasConsent } from '../trust/consent.js';
import { findToRead } from '../workspace/lookup.js';
import type { Workspace } from '../workspace/workspace.js';
import type { Plan } from './plan.js';

const VERIFY_SECONDS = 20;

/** Has each target's own program asked whether it accepts the entry. Their output holds secrets, so it is never read. */
export function planVerification(ws: Workspace, plan: Plan, subject: Subject): void {
  const { name, scope, store, server } = findToRead(ws, subject);
  const seconds = server.definition.timeout ?? VERIFY_SECONDS;

  const ask = async (id: ProviderId, signal: AbortSignal): Promise<Verification | Failure> => {
    const provider = PROVIDERS[id];
    const notChecked = (why: string): Verification => ({ provider: id, result: 'not-checked', why });
    const [program, args] = [programOf(ws.host, provider), provider.verifyArgs?.(name)];
    if (!server.enabled) return notChecked('the server is off');
    if (!args) return notChecked('it has no command that checks one entry');
    if (!program) return notChecked('its program is not on PATH');
    if (scope === 'project' && !hasConsent(store, name, server)) return notChecked('the server has no consent here');
    if (provider.awaitsTrust?.(ws.host, scope, ws.project, ws.peek, name)) {
      return notChecked('it does not trust this folder yet');
    }

    const options = { cwd: store.root ?? ws.host.home, timeoutMs: seconds * 1000, signal };
    const outcome = await runQuietly(ws.host, [program, ...args], options);
    if (signal.aborted || outcome.kind === 'not-started') return notChecked('its program could not be run');
    if (outcome.kind === 'exited' && outcome.code === 0) return { provider: id, result: 'accepted' };
    const what = outcome.kind === 'exited' ? `exited with code ${outcome.code}` : `gave no answer in ${seconds} s`;
    return new Failure(
      'EXECUTION_FAILED',
      `${provider.title} did not accept ${name}: "${shellLine([provider.programs[0] ?? id, ...args])}" ${what}. Nothing was changed.`,
      'To see its own words, add the server without --verify and run that command.',
    );
  };

  plan.verify = async (signal) => {
    const answers = await Promise.all(server.targets.map((id) => ask(id, signal)));
    throwAll(answers.filter((answer) => answer instanceof Failure));
    return answers as Verification[];
  };
}
