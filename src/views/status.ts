import { unknownAgentNotes } from '../model/agents.js';
import { PROVIDER_IDS, type ProviderId } from '../model/definition.js';
import { describeFailure } from '../model/event-text.js';
import { describeLogin, waitsForLogin } from '../model/login.js';
import type { Cell, Row, StatusResult } from '../model/results.js';
import { counted, oneLine } from '../model/text.js';
import {
  blocks,
  columnWidths,
  cut,
  header,
  KINDS,
  nextLines,
  prose,
  SERVER_STATES,
  type TableCell,
  table,
  titled,
} from './layout.js';
import { type Colour, makeStyle, type Style, type View } from './style.js';

const STATES: Record<Cell['state'], readonly [sign: string, colour: Colour]> = {
  clean: ['ok', 'green'],
  missing: ['mis', 'yellow'],
  drifted: ['dri', 'red'],
  outdated: ['old', 'yellow'],
  unmanaged: ['unm', 'dim'],
  malformed: ['bad', 'red'],
  unavailable: ['n/a', 'yellow'],
  absent: ['-', 'dim'],
};

const SHORT_NAMES: Record<ProviderId, string> = {
  claude: 'cla',
  codex: 'cdx',
  cursor: 'cur',
  gemini: 'gem',
  copilot: 'cop',
  opencode: 'opc',
  vscode: 'vsc',
  'claude-desktop': 'dsk',
  windsurf: 'win',
  zed: 'zed',
};
const MIN_NAME_WIDTH = 16;

export const statusView: View<StatusResult> = ({ servers, malformed, unfinished }, style) =>
  blocks(
    servers.length > 0 ? grid(servers, style) : unfinished ? [] : ['No servers found.'],
    [...servers.flatMap(remarks), ...malformed.map(({ message }) => message)].flatMap((line) => prose(line, style)),
    unfinished
      ? prose(
          `There is an unfinished operation${unfinished.command ? `, "${unfinished.command}"` : ''}. ${unfinished.advice}`,
          style,
        )
      : [],
    nextLines(
      servers.flatMap(({ next }) => next),
      style,
    ),
  );

/** Whole words where they fit, else three letters for each provider and state, with a legend. */
function grid(servers: readonly Row[], style: Style): string[] {
  const ids = PROVIDER_IDS.filter((id) => servers.some(({ providers }) => providers[id]));
  const draw = (short: boolean): { lines: string[]; fits: boolean } => {
    const cell = ({ state }: Pick<Cell, 'state'> = { state: 'absent' }): TableCell => [
      short || state === 'absent' ? STATES[state][0] : state,
      STATES[state][1],
    ];
    const rows = [
      header('SERVER', 'KIND', 'STATE', ...ids.map((id) => (short ? SHORT_NAMES[id] : id))),
      ...servers.map((row): TableCell[] => [
        titled(row),
        row.kind ? KINDS[row.kind] : '',
        stateCell(row) ?? '',
        ...ids.map((id) => cell(row.providers[id])),
      ]),
    ];
    const gap = short ? ' ' : '  ';
    const [names = 0, ...others] = columnWidths(rows);
    const room = style.width - others.reduce((sum, width) => sum + width + gap.length, 0);
    const widths = [Math.min(names, Math.max(room, MIN_NAME_WIDTH)), ...others];
    return { lines: table(rows, style, widths, gap), fits: room >= Math.min(names, MIN_NAME_WIDTH) };
  };
  const wide = draw(false);
  if (wide.fits) return wide.lines;
  const seen = new Set(servers.flatMap(({ providers }) => Object.values(providers).map(({ state }) => state)));
  const legend = [
    ids.map((id) => `${SHORT_NAMES[id]}=${id}`),
    [...seen].map((state) => `${STATES[state][0]}=${state}`),
  ];
  return blocks(
    draw(true).lines,
    legend
      .flatMap((pairs) => prose(pairs.join('  '), { ...style, wraps: true }))
      .map((line) => style.paint('dim', line)),
  );
}

/** A server that has failed is still available to be started again, but must not look as if all were well. */
function stateCell({ state, failures }: Row): readonly [string, Colour] | undefined {
  const last = state === 'available' ? failures?.at(-1) : undefined;
  if (last) return [last.event === 'crash' ? 'Crashed' : 'Start failed', 'red'];
  return state && SERVER_STATES[state];
}

/** What the grid has no room for. */
export function remarks(
  row: Pick<Row, 'name' | 'scope' | 'providers' | 'offHere' | 'unknownTargets' | 'failures' | 'withheld' | 'login'>,
): string[] {
  const cells = Object.entries(row.providers).flatMap(([id, { state, config, differences, detail, hiddenBy }]) => {
    const said = [
      state === 'unavailable' && `not installed; its file is ${config}`,
      differences?.length && `${config ?? state} in ${differences.join(', ')}`,
      (config ?? state) !== 'malformed' && detail,
      hiddenBy && `hidden by the entry at ${hiddenBy} scope`,
    ].filter(Boolean);
    return said.length > 0 ? [`${titled(row)}, ${id}: ${said.join('; ')}`] : [];
  });
  const override = row.offHere ? [`${titled(row)}: turned off in this project`] : [];
  const { failures = [], withheld, login } = row;
  const loggedOut = login && waitsForLogin(login) ? [`${titled(row)} ${describeLogin(login)}`] : [];
  const failed = failures.map((failure) => `${titled(row)}: ${describeFailure(failure)}`);
  const waiting = withheld === undefined ? [] : [`${titled(row)}: ${whatWaits(withheld)} for review`];
  return [...loggedOut, ...failed, ...waiting, ...cells, ...override, ...unknownAgentNotes(titled(row), row)];
}

function whatWaits(tools: number): string {
  return tools === 0 ? 'a change waits' : `${counted(tools, 'tool')} ${tools === 1 ? 'waits' : 'wait'}`;
}

/** One aligned line for each server in the console's list, in plain text. */
export function menuLabels(servers: readonly Row[], width: number): string[] {
  const rows = servers.map((row) => {
    const present = Object.entries(row.providers).filter(([, { state, target }]) => target || state !== 'absent');
    const wrong = row.managed ? present.filter(([, { state }]) => state !== 'clean') : [];
    const agents = wrong.length > 0 ? wrong.map(([id, { state }]) => `${id} ${state}`) : present.map(([id]) => id);
    return [
      cut(oneLine(titled(row)), 24),
      row.kind ? KINDS[row.kind] : '',
      stateCell(row)?.[0] ?? 'Unmanaged',
      agents.join(', '),
    ];
  });
  return table(rows, makeStyle({ colour: false, columns: width })).map((line) => cut(line, width));
}
