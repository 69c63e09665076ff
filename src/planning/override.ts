import type { ProviderId } from '../model/definition.js';
import { Failure } from '../model/errors.js';
import type { Json } from '../model/json.js';
import { commandFor } from '../model/steps.js';
import { inWords } from '../model/text.js';
import { PROVIDERS } from '../providers/index.js';
import { hasProjectOverride, serverState } from '../trust/readiness.js';
import { findToRead, type Query } from '../workspace/lookup.js';
import type { Workspace } from '../workspace/workspace.js';
import type { Plan } from './plan.js';

/** Whether `--scope local` means a wider server, to be switched for this person and project alone. */
export function meansWiderServer(ws: Workspace, { name, scope }: Query): boolean {
  return scope === 'local' && !ws.store('local').lock.get(name);
}

export function switchHere(ws: Workspace, plan: Plan, name: string, off: boolean): void {
  const managed = findToRead(ws, { name });
  const { targets, route } = managed.server;
  const unable = route === 'guarded' ? [] : targets.filter((id) => !PROVIDERS[id].offList);
  if (off && unable.length > 0) {
    const problem = `${inWords(unable.map((id) => PROVIDERS[id].title))} cannot turn ${name} off for one project.`;
    const wayOut = `The guard can: ${commandFor('update', managed, '--guard')}`;
    if (unable.length === targets.length) throw new Failure('UNSUPPORTED', problem, wayOut);
    plan.notes.add(`${problem} It stays on there. ${wayOut}`);
  }
  if (hasProjectOverride(ws, managed) !== off) plan.servers.push({ name, scope: 'local', offHere: off });
  planOffHere(ws, plan, name, off, targets);
  plan.state = serverState(ws, managed, managed.server);
}

/** Sets our own mark, which the guard obeys, and the name in each provider's list of servers that are off here. */
export function planOffHere(
  ws: Workspace,
  plan: Plan,
  name: string,
  off: boolean,
  targets?: readonly ProviderId[],
): void {
  const { ledger } = ws.store('local');
  if ((ledger.get(name).offHere ?? false) !== off) {
    ledger.update(name, { offHere: off });
    plan.records.push({
      name,
      scope: 'local',
      kind: 'lock',
      action: 'update',
      detail: `${off ? 'off' : 'on'} in this project`,
    });
    plan.needsConfirmation = true;
  }
  for (const { provider, file, path } of ws.sections('local', targets)) {
    const keyPath = ws.project && provider.offList?.(ws.project);
    if (!keyPath) continue;
    if (file instanceof Failure) throw file;
    const names = file.get(keyPath) ?? [];
    if (!Array.isArray(names)) {
      throw new Failure(
        'MALFORMED_STATE',
        `${keyPath.at(-1)} in ${path} is not a list.`,
        'Fix the file, then run the command again.',
      );
    }
    if (names.includes(name) === off) continue;
    const after: Json[] = off ? [...names, name] : names.filter((each) => each !== name);
    file.set(keyPath, after);
    const draw = (list: unknown): string => `${keyPath.at(-1)}: ${JSON.stringify(list)}`;
    plan.actions.push({
      server: name,
      scope: 'local',
      provider: provider.id,
      action: 'update',
      path,
      sides: () => [draw(names), draw(after)],
    });
    plan.restart.add(provider.id);
    plan.needsConfirmation = true;
  }
}
