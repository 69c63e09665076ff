import type { AgentChoice } from '../../model/agents.js';
import { Failure } from '../../model/errors.js';
import type { LoginResult } from '../../model/results.js';
import { commandFor } from '../../model/steps.js';
import { shellLine } from '../../model/text.js';
import { PROVIDERS } from '../../providers/index.js';
import { loginCommand, loginStep } from '../../providers/login.js';
import { findProgram } from '../../system/programs.js';
import { runOnTerminal } from '../../system/subprocess.js';
import { hasConsent } from '../../trust/consent.js';
import { consentRequired } from '../../trust/readiness.js';
import { resolveAgents } from '../../workspace/agents.js';
import type { Managed, Query } from '../../workspace/lookup.js';
import type { Workspace } from '../../workspace/workspace.js';

export interface AgentLoginOptions extends Query {
  agents?: AgentChoice;
  noBrowser?: boolean;
  /** Only say what to run: a login talks to a person, on the terminal. */
  listOnly?: boolean;
  onStart?(title: string): void;
}

/** Runs each target's own login in turn. No token passes through us. */
export async function logInFromAgents(
  ws: Workspace,
  managed: Managed,
  options: AgentLoginOptions,
): Promise<LoginResult> {
  const { name, store, server } = managed;
  checkCanLogIn(managed);
  const asked = options.agents === undefined ? server.targets : resolveAgents(ws, options.agents);
  const targets = server.targets.filter((id) => asked.includes(id));
  if (targets.length === 0) {
    throw new Failure('NOT_FOUND', `${name} is in none of those agents.`, `Use --agents ${server.targets.join()}.`);
  }
  // Outside its own project, an agent could take a project's server of the same name for this one.
  const host = { ...ws.host, cwd: store.root ?? ws.host.home };

  const result: LoginResult = { logins: [], next: [] };
  for (const provider of targets) {
    const { title, login: how } = PROVIDERS[provider];
    const argv = loginCommand(provider, name, ws.hasProgram)?.concat(
      options.noBrowser && how.noBrowserFlag ? [how.noBrowserFlag] : [],
    );
    const program = argv?.[0] && findProgram(host, argv[0]);
    if (!argv || !program) {
      result.logins.push({ provider, result: 'manual', detail: how.steps(name) });
    } else if (options.listOnly) {
      result.logins.push({ provider, result: 'manual', detail: `Run: ${shellLine(argv)}` });
      result.next.push(loginStep(provider, argv));
    } else {
      options.onStart?.(title);
      const code = await runOnTerminal(host, [program, ...argv.slice(1)]);
      result.logins.push({
        provider,
        result: code === 0 ? 'done' : 'failed',
        detail: `${shellLine(argv)}${code === 0 ? '' : ` exited with code ${code}`}`,
      });
    }
  }
  return result;
}

function checkCanLogIn(managed: Managed): void {
  const { name, store, server } = managed;
  if (!hasConsent(store, name, server)) throw consentRequired(managed);
  if (!server.enabled) {
    throw new Failure('UNSUPPORTED', `${name} is off.`, `Turn it on first: ${commandFor('enable', managed)}`);
  }
}
