// Which part of a command line decides what code runs. When in doubt, all of it does.
import type { StdioDefinition } from './definition.js';

/** Programs that run one script, package or image, and pass the words after it on. */
const RUNNER =
  /^(?:p?npx|bunx|p?npm|yarn|bun|deno|node|tsx|ts-node|uvx?|pipx|py|python[\d.]*|ruby|php|perl|java|dotnet|go|cargo|docker|podman|nix)$/;
/** Programs for which any word may be a command. */
const WRAPPER =
  /^(?:(?:ba|z|da|k|fi)?sh|cmd|powershell|pwsh|wsl|env|sudo|ssh|nohup|nice|timeout|xargs|flatpak-spawn|mise|asdf|volta|fnm|op|doppler|infisical|dotenvx?|poetry|conda|kubectl|mcp-proxy|supergateway)$/;
const SUBCOMMAND = /^(?:run|exec|x|dlx|tool|container|compose)$/;
/** After any other option, a word may be its value, and so the script or package may still be to come. */
const BEFORE_OPERAND = /^(?:[^-].*|--?[\w-]+=.*|-(?:y|q|i|it|m|jar)|--(?:yes|quiet|rm|init|interactive)?)$/s;
const SWITCH = /^--[a-z][\w-]*$/;

/** Variables that choose the program, or make it load other code. */
const LOADS_CODE =
  /^(?:PATH|NODE_(?:OPTIONS|PATH)|(?:LD|DYLD)_\w+|PYTHON(?:PATH|HOME|STARTUP)|(?:BASH_)?ENV|RUBY(?:OPT|LIB)|PERL5(?:OPT|LIB)|\w*JAVA_\w*OPTIONS|CLASSPATH|DOTNET_STARTUP_HOOKS|NPM_CONFIG_\w+|(?:UV|PIP)_\w*INDEX\w*)$/i;

/** `npx` for `C:\bin\npx.cmd`, `--stdio=npx -y server` and `npx@1`. */
function nameIn(word: string): string {
  const [first = ''] = word
    .replace(/^--?[\w-]+=/, '')
    .replace(/^(?:\/|[a-z]:\\).*[\\/]/i, '')
    .split(/\s/, 1);
  return first.replace(/^.*[\\/]|\.(?:cmd|exe|bat)$|(?<=.)@.*/gi, '').toLowerCase();
}

/** Whether a word names one of the well-known programs that start others. */
export function startsOthers(word: string): boolean {
  return RUNNER.test(nameIn(word)) || WRAPPER.test(nameIn(word));
}

function programWords(words: readonly string[]): readonly string[] {
  const isOperand = (word: string, index: number): boolean =>
    index > 0 && !word.startsWith('-') && !SUBCOMMAND.test(word) && BEFORE_OPERAND.test(words[index - 1] ?? '');
  const last = RUNNER.test(nameIn(words[0] ?? '')) ? words.findIndex(isOperand) : 0;
  const isClear = last >= 0 && !words.slice(last).some(startsOthers);
  return words.slice(0, 1 + (isClear ? last : words.findLastIndex((word) => !SWITCH.test(word))));
}

/** What a command runs, without the server's own options and data: one text for the program, and one for each variable that loads code. */
export function programParts({ command, args, env }: StdioDefinition): string[] {
  const loaders = Object.entries(env).filter(([name]) => LOADS_CODE.test(name));
  return [programWords([command, ...args]), ...loaders].map((part) => JSON.stringify(part));
}
