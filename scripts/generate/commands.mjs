// docs/commands.md, from the same data as `--help`.

const code = (text) => `\`${text}\``;
const nameOf = ({ id }) => id.replaceAll(':', ' ');
const visible = (items = {}) => Object.values(items).filter(({ hidden }) => !hidden);

/** Help is plain text, in which Markdown would take `${…}` for mathematics and `*` for emphasis. */
const prose = (text = '') => text.replace(/\S*\$\{[^}]*\}|(?<![\w-])--[a-z-]+(?:=\S+)?|"\*"/g, code);

export function commandReference(manifest) {
  const commands = visible(manifest.commands);
  const allRows = commands.flatMap((command) => visible(command.flags).map(flagRow));
  const shared = new Set(allRows.filter((each, index) => allRows.lastIndexOf(each) > index));
  const link = (command) => `[${code(nameOf(command))}](#${command.id.replaceAll(':', '-')})`;
  const blocks = [
    '<!-- Made from the help by `npm run generate`. Edit src/commands instead. -->',
    '# Commands',
    "Each command prints the same with `--help`. `NAME` is a server's name. A flag marked … can be repeated.",
    table(
      ['Command', 'Does'],
      commands.map((command) => row(link(command), prose(command.summary))),
    ),
    '## Shared flags',
    table(['Flag', 'Meaning'], [...shared]),
    ...commands.flatMap((command) => section(command, shared)),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

function section(command, shared) {
  const flags = visible(command.flags);
  const args = visible(command.args).filter(({ name }) => name !== 'name');
  const own = flags.map(flagRow).filter((each) => !shared.has(each));
  const sharedNames = flags.filter((flag) => shared.has(flagRow(flag))).map(({ name }) => code(`--${name}`));
  return [
    `## ${nameOf(command)}`,
    ...[usageOf(command)].flat().map((usage) => code(`agents-pack ${usage}`)),
    prose(`${command.summary}. ${command.description ?? ''}`.trim()),
    table(['Argument or flag', 'Meaning'], [...args.map(argumentRow), ...own]),
    sharedNames.length > 0 && `Shared flags: ${sharedNames.join(', ')}.`,
    examplesOf(command),
  ];
}

function usageOf(command) {
  const args = visible(command.args).map(({ name, required }) => (required ? name : `[${name}]`).toUpperCase());
  return (
    command.usage ?? [nameOf(command), ...args, ...(visible(command.flags).length > 0 ? ['[FLAGS]'] : [])].join(' ')
  );
}

function argumentRow({ name, description, options }) {
  return row(code(name.toUpperCase()), prose(description) + (options ? `: ${options.map(code).join(', ')}` : ''));
}

function flagRow({ name, char, type, helpValue, options, multiple, summary }) {
  const value = type === 'option' ? ` ${helpValue ?? options?.join('|') ?? 'VALUE'}` : '';
  return row(code(`${char ? `-${char}, ` : ''}--${name}${value}`) + (multiple ? ' …' : ''), prose(summary));
}

function examplesOf({ examples = [] }) {
  const lines = examples.flatMap(({ description, command }) => [`# ${description}`, command]);
  return lines.length > 0 && ['```sh', ...lines, '```'].join('\n');
}

function row(...cells) {
  return `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
}

function table(headings, rows) {
  return rows.length > 0 && [row(...headings), `|${'---|'.repeat(headings.length)}`, ...rows].join('\n');
}
