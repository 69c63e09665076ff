import fs from 'node:fs';
import path from 'node:path';
import { repository, Sandbox } from '../../support/sandbox.mjs';
import { AGENTS, type AgentId } from './agents.js';
import { type Call, ModelStub } from './model-stub.js';

type Variables = Record<string, string>;

/** A real agent, in a sandbox, where it is the default target of every `add`. */
export class RealAgent {
  readonly #program: string;

  constructor(
    readonly id: AgentId,
    readonly sandbox = new Sandbox({ programs: [] }),
  ) {
    const { program, settings = {} } = AGENTS[id];
    this.#program = path.join(repository, 'test/agents/node_modules', program);
    fs.symlinkSync(this.#program, path.join(this.sandbox.bin, id));
    for (const [file, content] of Object.entries(settings)) this.sandbox.write(file, content);
    this.sandbox.env.AGENTS_PACK_AGENTS = id;
  }

  /** Gives its standard output, and throws unless it succeeds. It is started without the help of PATH. */
  async run(args: string[], env?: Variables): Promise<string> {
    const [program, ...rest] = [...(this.#program.endsWith('.js') ? [process.execPath] : []), this.#program, ...args];
    const { code, stdout, stderr } = await this.sandbox.exec(program, rest, { env });
    if (code !== 0) throw new Error(`${this.id} ${args.join(' ')} exited with code ${code}:\n${stdout}${stderr}`);
    return stdout;
  }

  /** Runs one prompt. Gives the mock server's tools as the model saw them, and all that it was told. */
  async prompt({
    call = [],
    env,
  }: {
    call?: Call | Call[];
    env?: Variables;
  } = {}): Promise<{ tools: string[]; heard: string }> {
    const model = new ModelStub(AGENTS[this.id].api, [call].flat());
    try {
      const launch = AGENTS[this.id].prompt(await model.listen());
      await this.run(launch.args, { ...launch.env, ...env });
      return { tools: [...model.offered].sort(), heard: model.heard };
    } finally {
      model.close();
    }
  }

  async tools(env?: Variables): Promise<string[]> {
    return (await this.prompt({ env })).tools;
  }
}
