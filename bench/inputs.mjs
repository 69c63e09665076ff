// Agents' files in the shape that real ones have. The same every time.
import fs from 'node:fs';

export const AGENT_FILES = ['.claude.json', '.codex/config.toml', '.cursor/mcp.json'];

const WORDS = 'fix the failing test in src/index.ts and\n explain "why" C:\\temp naïve 日本語 {"id":7} return'.split(
  ' ',
);
const SERVER = { command: 'npx', args: ['-y', 'notes-server@1.0.0'] };

/** Each file has one server that is not ours. The sizes are in bytes. */
export function writeAgentFiles(sandbox, { claudeSize = 0, codexSize = 0 }) {
  // add-mcp skips Claude Code unless this folder is there.
  sandbox.write('.claude/settings.json', {});
  sandbox.write('.cursor/mcp.json', { mcpServers: { notes: SERVER } });

  const codex = sandbox.write('.codex/config.toml', '# My settings\nmodel = "gpt-5"\n');
  grow(codex, codexSize, (index) => `\n[projects."/srv/project-${index}"]\ntrust_level = "trusted"\n`);
  fs.appendFileSync(codex, `\n[mcp_servers.notes]\ncommand = "npx"\nargs = ${JSON.stringify(SERVER.args)}\n`);

  const settings = { numStartups: 12, projects: { first: projectOf(0) }, mcpServers: { notes: SERVER } };
  const [head, tail] = JSON.stringify(settings, null, 2).split(/(?=\n {4}"first")/);
  const claude = sandbox.write('.claude.json', head);
  grow(claude, claudeSize, (index) => {
    const project = JSON.stringify(projectOf(index), null, 2).replaceAll('\n', '\n    ');
    return `\n    "/srv/project-${index}": ${project},`;
  });
  fs.appendFileSync(claude, `${tail}\n`);
}

/** Piece by piece, so that this process stays small. */
function grow(file, size, pieceOf) {
  for (let index = 1; fs.statSync(file).size < size; index++) fs.appendFileSync(file, pieceOf(index));
}

/** Mostly short prompts, and now and then a long paste. */
function projectOf(seed) {
  const textOf = (length) => Array.from({ length }, (_, at) => WORDS[(seed + at * at) % WORDS.length]).join(' ');
  const history = Array.from({ length: (seed * 37) % 100 }, (_, at) => ({
    display: textOf(3 + ((seed * at) % 40)),
    pastedContents: at % 20 === 19 ? { 1: { id: 1, type: 'text', content: textOf(600) } } : {},
  }));
  return { allowedTools: [], history, mcpServers: {}, hasTrustDialogAccepted: true, lastCost: seed / 7 };
}
