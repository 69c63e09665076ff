// What `add` and `update` have in common.

import type { Subject } from '../model/steps.js';
import type { Query } from '../workspace/lookup.js';
import type { Workspace } from '../workspace/workspace.js';
import type { ChoiceOptions } from './choices.js';
import { joinPlans, type Plan } from './plan.js';
import { planOrders } from './planner.js';
import type { ChangeRequest } from './request.js';
import { planChecks } from './verify.js';

export interface ServerOptions extends Query, ChoiceOptions {
  /** Values for the keyring, by id. */
  secrets?: ReadonlyMap<string, string>;
  verify?: boolean;
}

/** Plans an `add` or an `update`. */
export function planDefinition(ws: Workspace, subject: Subject, request: ChangeRequest, options: ServerOptions): Plan {
  const { secrets, allowUnavailable, verify } = options;
  const plan = planOrders(ws, [{ ...subject, request, secrets, handling: { allowUnavailable } }]);
  return verify ? joinPlans([plan, planChecks(ws, subject)]) : plan;
}
