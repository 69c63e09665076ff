import { LIST_CHANGED, type Request } from '../connection/protocol.js';
import { ignore } from '../connection/waiting.js';
import { attempt, Failure } from '../model/errors.js';
import type { JsonObject } from '../model/json.js';
import { commandFor } from '../model/steps.js';
import type { Agent } from './agent.js';
import { capabilities } from './recorded.js';
import { report } from './report.js';
import type { Run } from './run.js';
import type { Permit, Warden } from './warden.js';

/** The only way to the server. It keeps at most one run, and that under the current permit. */
export class Gate {
  /** What the agent has set up in the server, to be set up again in its next run. */
  readonly #settings = new Map<string, Request>();
  readonly #prepared = new WeakSet<Run>();
  #last?: Permit | Failure;
  #run?: Run;

  constructor(
    private readonly warden: Warden,
    private readonly agent: Agent,
  ) {}

  get isRunning(): boolean {
    return this.#run?.verified === true && !this.#run.ended;
  }

  /** Asks the warden. On a change, stops the server and tells the agent. */
  permit(): Permit | Failure {
    const permit = attempt(() => this.warden.permit());
    const last = this.#last;
    this.#last = permit;
    if (last && identity(last) === identity(permit)) return permit;
    if (permit instanceof Failure) report(permit);
    void this.#run?.stop(permit instanceof Failure ? permit : this.#stopped('its definition or approval changed'));
    if (last) this.#announce(Object.keys({ ...capabilities(last), ...capabilities(permit) }));
    return permit;
  }

  /** Sends a request once, after the permit and the catalogue have both been checked. */
  async forward(request: Request): Promise<JsonObject> {
    const { Run } = await import('./run.js');
    for (let fresh = false; ; ) {
      request.signal?.throwIfAborted();
      const permit = this.#permitFor(request);
      if (!this.#run || this.#run.ended) {
        this.#run = new Run(permit, this.warden, this.agent, this.#run?.stop(this.#stopped('it ended')));
      }
      const run = this.#run;
      fresh ||= !run.verified;
      try {
        await run.check();
      } catch (error) {
        // A session may have expired since the last call. Nothing was sent yet, so one new run is worth a try.
        if (fresh || !run.ended || run.halted) throw error;
        continue;
      }
      // Starting can take a minute, in which the permit may have been taken away.
      if (this.#permitFor(request).key !== run.permit.key) continue;
      this.#prepare(run);
      return run.request(request);
    }
  }

  notify(notification: Request): void {
    this.#run?.notify(notification);
  }

  /** Keeps a request to be repeated at the start of each run. Without one, forgets it. */
  remember(key: string, request?: Request): void {
    if (request) this.#settings.set(key, { method: request.method, params: request.params });
    else this.#settings.delete(key);
  }

  async close(): Promise<void> {
    await this.#run?.stop(this.#stopped('its agent has gone'));
  }

  #permitFor({ method, params }: Request): Permit {
    const permit = this.permit();
    if (permit instanceof Failure) throw permit;
    if (method !== 'tools/call' || permit.tools.includes(params.name as string)) return permit;
    const { name } = this.warden;
    throw new Failure(
      'TOOL_REFUSED',
      `${JSON.stringify(params.name)} is not an approved tool of ${name}.`,
      `A person can review its tools with \`${commandFor('test', this.warden)}\`.`,
    );
  }

  #prepare(run: Run): void {
    if (this.#prepared.has(run)) return;
    this.#prepared.add(run);
    for (const setting of this.#settings.values()) run.request(setting).catch(ignore);
    // From now on these lists come from the server, and may differ from the recorded ones.
    this.#announce(Object.keys(run.permit.recording.capabilities).filter((name) => name !== 'tools'));
  }

  #announce(capabilities: string[]): void {
    for (const [list, method] of Object.entries(LIST_CHANGED)) {
      if (capabilities.includes(list)) this.agent.tell({ method, params: {} });
    }
  }

  #stopped(cause: string): Failure {
    return new Failure(
      'CANCELLED',
      `${this.warden.name} was stopped, because ${cause}.`,
      'A call that was under way may have taken effect. Check before you repeat it.',
    );
  }
}

function identity(permit: Permit | Failure): string {
  return permit instanceof Failure ? `${permit.code} ${permit.message}` : permit.key;
}
