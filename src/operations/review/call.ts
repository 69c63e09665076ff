import { within } from '../../connection/waiting.js';
import { isReadOnly } from '../../model/catalogue.js';
import { Failure } from '../../model/errors.js';
import type { JsonObject } from '../../model/json.js';
import { commandFor } from '../../model/steps.js';
import { didYouMean } from '../../model/text.js';
import { halt } from '../../planning/candidates.js';
import { withSignals } from '../../system/subprocess.js';
import { authorize } from '../../trust/authorize.js';
import { findToRead, type Query } from '../../workspace/lookup.js';
import type { Workspace } from '../../workspace/workspace.js';

export interface CallOptions extends Query {
  tool: string;
  args: JsonObject;
  allowWrites?: boolean;
  timeout?: number;
}

/** Returns the tool's result, which may itself report an error. */
export async function call(ws: Workspace, options: CallOptions): Promise<JsonObject> {
  const managed = findToRead(ws, options);
  const { recording: approved, tools, launch } = authorize(ws, managed, 'call', options.timeout);
  const tool = approved.catalogue.tools.find(({ name }) => name === options.tool && tools.includes(name));
  if (!tool) {
    throw new Failure(
      'TOOL_REFUSED',
      `${options.tool} is not an approved tool of ${managed.name}.${didYouMean(options.tool, tools)}`,
      `See which are: ${commandFor('get', managed)}`,
    );
  }
  if (!isReadOnly(tool) && !options.allowWrites) {
    throw new Failure(
      'TOOL_REFUSED',
      `${tool.name} is not marked read-only.`,
      'To call it anyway, add --allow-writes.',
    );
  }
  const { connect } = await import('../../connection/connection.js');
  const resolved = await launch();
  return withSignals(async (signal) => {
    const connection = await connect(resolved, { signal, era: approved.era });
    try {
      const { recording: found, live } = await connection.record();
      if (!live.matches(approved.catalogue)) {
        const before = { ...approved, catalogue: live.rescrub(approved.catalogue) };
        throw await halt(ws.host, managed, managed.server, before, found);
      }
      const calling = connection.callTool(live.nameToCall(approved.catalogue, tool.name), options.args);
      return await within(1000 * (options.timeout ?? Infinity), calling, () => {
        throw new Failure(
          'TIMED_OUT',
          `${tool.name} gave no result within ${options.timeout} s.`,
          'It may have taken effect. Check before you call it again.',
        );
      });
    } finally {
      await connection.close();
    }
  });
}
