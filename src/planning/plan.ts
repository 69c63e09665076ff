import type { ProviderId } from '../model/definition.js';
import { diffText } from '../model/diff.js';
import type { Action, ChangeResult, RecordChange, Verification } from '../model/results.js';
import type { ServerChange } from '../state/history.js';
import type { Workspace } from '../workspace/workspace.js';

/** Draws the two redacted sides of a diff, which only a preview needs. */
type Sides = () => [before: string | undefined, after: string | undefined];

/** What one command would do. The files' new bytes are in the workspace's draft. */
export interface Plan extends Pick<ChangeResult, 'state' | 'next' | 'skipped'> {
  actions: (Action & { sides?: Sides })[];
  records: (RecordChange & { sides?: Sides })[];
  /** For the history. */
  servers: ServerChange[];
  secrets: { added: Map<string, string>; dropped: string[] };
  notes: Set<string>;
  restart: Set<ProviderId>;
  /** Set by any step that a person must see before it is taken. */
  needsConfirmation: boolean;
  /** Folders to delete afterwards, innermost first, if the change has left them empty. */
  emptied?: string[];
  verify?(signal: AbortSignal): Promise<Verification[]>;
}

/** A use case. It may be planned more than once, each time from the files as they are then. */
export interface Change {
  /** For the journal and the history: a verb and a name, never a whole command line. */
  command: string;
  plan(ws: Workspace, plan: Plan): void;
}

export function emptyPlan(): Plan {
  return {
    actions: [],
    records: [],
    servers: [],
    secrets: { added: new Map(), dropped: [] },
    notes: new Set(),
    restart: new Set(),
    next: [],
    skipped: [],
    needsConfirmation: false,
  };
}

/** What a person consents to is shown in full, whether or not they asked for a preview. */
export async function describePlan(plan: Plan, dryRun: boolean): Promise<ChangeResult> {
  const drawn = async <T extends { sides?: Sides; kind?: string }>({ sides, ...item }: T): Promise<Omit<T, 'sides'>> =>
    sides && (dryRun || item.kind === 'consent') ? { ...item, diff: await diffText(...sides()) } : item;
  return {
    dryRun,
    changed: plan.actions.length + plan.records.length > 0,
    state: plan.state,
    actions: await Promise.all(plan.actions.map(drawn)),
    records: await Promise.all(plan.records.map(drawn)),
    next: plan.next,
    notes: [...plan.notes],
    restart: [...plan.restart],
    skipped: plan.skipped,
  };
}
