import type { DoctorResult, Finding } from '../model/results.js';
import { counted, inWords } from '../model/text.js';
import { hintLines } from './change.js';
import { blocks, indented, prose } from './layout.js';
import type { Style, View } from './style.js';

const COLOURS = { error: 'red', warning: 'yellow' } as const;

export const doctorView: View<DoctorResult> = ({ findings, notChecked }, style) =>
  blocks(
    ...findings.map((finding) => findingLines(finding, style)),
    [
      style.paint('bold', 'Not checked'),
      ...notChecked.flatMap(({ what, why }) => [
        ...prose(what, style, '  '),
        ...indented(hintLines(why, style), '    '),
      ]),
    ],
    [findings.length > 0 ? `Found ${totals(findings)}.` : style.paint('green', 'Found nothing wrong.')],
  );

function findingLines({ check, severity, path = '', message, fix }: Finding, style: Style): string[] {
  return [
    `${style.paint(COLOURS[severity], severity)} ${style.paint('bold', check)}  ${style.paint('dim', path)}`.trimEnd(),
    ...prose(message, style, '  '),
    ...indented(hintLines(`Fix: ${fix}`, style)),
  ];
}

function totals(findings: readonly Finding[]): string {
  return inWords(
    Object.keys(COLOURS).flatMap((severity) => {
      const { length } = findings.filter((finding) => finding.severity === severity);
      return length > 0 ? [counted(length, severity)] : [];
    }),
  );
}
