import { STORED_NAME } from '../../model/rules.js';
import { redactText } from '../../model/secrets.js';
import { unmanagedIn } from '../../workspace/found-entries.js';
import type { Workspace } from '../../workspace/workspace.js';

/** The names for a shell to offer. A cloned repository may choose them, so none may mean anything to a shell. */
export function namesToComplete(ws: Workspace, kind: 'managed' | 'unmanaged'): string[] {
  const names = ws
    .scopes()
    .flatMap((scope) =>
      kind === 'managed' ? ws.store(scope).names() : unmanagedIn(ws, scope).map(({ name }) => name),
    );
  return [...new Set(names)].filter(
    (name) => STORED_NAME.test(name) && !name.includes(' ') && redactText(name) === name,
  );
}
