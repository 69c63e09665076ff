import type { Catalogue, Tool } from '../model/catalogue.js';
import { isRecord, type Json, type JsonObject } from '../model/json.js';
import { REDACTED } from '../model/secrets.js';
import type { Launch } from './launch.js';
import { isScrubbedFrom } from './scrub.js';
import { listScrubber } from './scrub-messages.js';

/**
 * A catalogue as the server just gave it. It may hold secrets, so it is handed out only scrubbed.
 *
 * This is the one place that compares it with a recorded catalogue. They are the same when they are equal, except that
 * each `[redacted]` in the recorded one may stand for one of the launch's values. So it does not matter which values
 * were hidden when it was recorded, and whatever a person could read in it must still be there, letter for letter.
 */
export class LiveCatalogue {
  readonly #launch: Launch;
  readonly #instructions: string | undefined;
  readonly #tools: ReadonlyMap<string, Tool>;
  #scrub?: <T extends Json>(value: T) => T;

  constructor(launch: Launch, { instructions, tools }: Catalogue) {
    this.#launch = launch;
    this.#instructions = instructions;
    this.#tools = new Map(tools.map((tool) => [tool.name, tool]));
  }

  scrubbed(): Catalogue {
    return this.#scrubCatalogue(this.#instructions, [...this.#tools.values()]);
  }

  matches({ instructions, tools }: Catalogue): boolean {
    if (tools.length !== this.#tools.size || !this.#isSame(instructions, this.#instructions)) return false;
    return this.#unchanged(tools).size === tools.length;
  }

  /** Returns a recorded catalogue as it would be scrubbed now, so a diff with `scrubbed()` shows only real changes. */
  rescrub({ instructions, tools }: Catalogue): Catalogue {
    const unchanged = this.#unchanged(tools);
    return this.#scrubCatalogue(
      this.#isSame(instructions, this.#instructions) ? this.#instructions : instructions,
      tools.map((tool) => unchanged.get(tool) ?? tool),
    );
  }

  /** Returns the server's own name for a recorded tool. It may hold a secret, so it is only for calling the tool. */
  nameToCall({ tools }: Catalogue, recordedName: string): string {
    if (this.#tools.has(recordedName)) return recordedName;
    const recorded = tools.find(({ name }) => name === recordedName);
    return (recorded && this.#unchanged(tools).get(recorded)?.name) ?? recordedName;
  }

  /** Pairs each recorded tool that has not changed with the server's tool, and none of those twice. */
  #unchanged(recorded: readonly Tool[]): Map<Tool, Tool> {
    const pairs = new Map<Tool, Tool>();
    const unpaired = new Map(this.#tools);
    for (const tool of recorded) {
      const live = unpaired.get(tool.name);
      if (live && this.#isSame(tool, live)) pairs.set(tool, live);
      unpaired.delete(tool.name);
    }
    for (const tool of recorded.filter(({ name }) => name.includes(REDACTED) && !this.#tools.has(name))) {
      const live = takeFirst(unpaired, (each) => this.#isSame(tool, each));
      if (live) pairs.set(tool, live);
    }
    return pairs;
  }

  #scrubCatalogue(instructions: string | undefined, tools: Tool[]): Catalogue {
    this.#scrub ??= listScrubber(this.#launch, [...this.#tools.values()]);
    return { ...(instructions && { instructions: this.#scrub(instructions) }), tools: this.#scrub(tools) };
  }

  #isSame(recorded: Json | undefined, live: Json | undefined): boolean {
    if (recorded === live) return true;
    if (typeof recorded === 'string') {
      const canHoldValue = typeof live === 'string' || (typeof live === 'number' && recorded.includes(REDACTED));
      return canHoldValue && isScrubbedFrom(this.#launch, recorded, String(live));
    }
    if (Array.isArray(recorded)) {
      if (!Array.isArray(live) || live.length !== recorded.length) return false;
      return recorded.every((item, index) => this.#isSame(item, live[index]));
    }
    return isRecord(recorded) && isRecord(live) && this.#hasSameMembers(recorded, live);
  }

  #hasSameMembers(recorded: JsonObject, live: JsonObject): boolean {
    const keys = Object.keys(recorded);
    const liveKeys = Object.keys(live);
    if (keys.length !== liveKeys.length) return false;
    // Each of the server's keys is paired only once, or an added member could pass as a second copy of another.
    const unpaired = new Map(liveKeys.filter((key) => !Object.hasOwn(recorded, key)).map((key) => [key, key]));
    return keys.every((key) => {
      if (Object.hasOwn(live, key)) return this.#isSame(recorded[key], live[key]);
      const fits = (each: string): boolean => this.#isSame(key, each) && this.#isSame(recorded[key], live[each]);
      return takeFirst(unpaired, fits) !== undefined;
    });
  }
}

function takeFirst<T>(items: Map<string, T>, fits: (item: T) => boolean): T | undefined {
  for (const [key, item] of items) {
    if (!fits(item)) continue;
    items.delete(key);
    return item;
  }
  return undefined;
}
