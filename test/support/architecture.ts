// The rules under "Folders" in docs/architecture.md.
import { isBuiltin } from 'node:module';
import { posix as path } from 'node:path';
import { COMPUTED, importsIn } from './imports.js';

/** It stands above every folder. */
const ENTRY = 'main.ts';
/** The modules of Node that do no I/O. */
const PURE_MODULES = /^(node:)?(buffer|crypto|path|url|util)$/;

interface Row {
  folder: string;
  pure: boolean;
  allowed: string[];
}

/** `to` is a path from src/, or a module's name. */
interface Import {
  from: string;
  to: string;
}

const folderOf = (file: string) => file.split('/')[0];
const subfolderOf = (file: string) => /^operations\/([^/]+)\//.exec(file)?.[1];

/** Every way in which `sources`, the texts of files by their path from src/, run against the page. */
export function violations(page: string, sources: Record<string, string>): string[] {
  const rows = rowsIn(page);
  const files = Object.keys(sources);
  const imports = files.flatMap((from) => importsIn(sources[from]).map((to) => ({ from, to })));
  const inner = imports
    .filter(({ to }) => to.startsWith('.') && !to.endsWith('.json'))
    .map(({ from, to }) => ({ from, to: path.join(path.dirname(from), to).replace(/(\.[jt]s)?$/, '.ts') }));
  return [
    ...imports.filter(({ to }) => to === COMPUTED).map(({ from }) => `${from} imports a computed name`),
    ...inner.filter(({ to }) => !files.includes(to)).map(({ from, to }) => `${from} imports ${to}, which is no file`),
    ...checkTable(rows, files),
    ...checkFolders(rows, inner),
    ...checkOperations(inner),
    ...checkPurity(rows, imports),
    ...findCycles(inner),
  ];
}

function rowsIn(page: string): Row[] {
  const section = page.split(/^## /m).find((each) => each.startsWith('Folders')) ?? '';
  return [...section.matchAll(/^\| `([^`]+)\/` \|(.*)\|(.*)\|\r?$/gm)].map(([, folder, job, allowed]) => ({
    folder,
    pure: /\bPure\b/.test(job),
    allowed: allowed.match(/[^\s,]+/g) ?? [],
  }));
}

function checkTable(rows: Row[], files: string[]): string[] {
  const listed = rows.map(({ folder }) => folder);
  const present = [...new Set(files.filter((file) => file !== ENTRY).map(folderOf))];
  return [
    ...present.filter((folder) => !listed.includes(folder)).map((folder) => `${folder} has no row`),
    ...listed.filter((folder) => !present.includes(folder)).map((folder) => `The row of ${folder} has no folder`),
    ...rows.flatMap(({ folder, allowed }, index) =>
      allowed
        .filter((other) => listed.indexOf(other) <= index)
        .map((other) => `The row of ${folder} lists ${other}, which is not below it`),
    ),
  ];
}

function checkFolders(rows: Row[], imports: Import[]): string[] {
  return rows.flatMap(({ folder, allowed }) =>
    imports
      .filter(({ from, to }) => folderOf(from) === folder && ![folder, 'model', ...allowed].includes(folderOf(to)))
      .map(({ from, to }) => `${from} imports ${to}, which its row does not list`),
  );
}

function checkOperations(imports: Import[]): string[] {
  const into = imports.filter(({ to }) => folderOf(to) === 'operations');
  const useCases = into.filter(({ from }) => /^(commands|interactive)\//.test(from)).map(({ to }) => to);
  return into
    .filter(({ from }) => folderOf(from) === 'operations')
    .flatMap(({ from, to }) => {
      if (useCases.includes(to)) return `${from} imports ${to}, a use case`;
      const sibling = subfolderOf(from) && subfolderOf(to) && subfolderOf(from) !== subfolderOf(to);
      return sibling ? `${from} imports ${to}, of a sibling subfolder` : [];
    });
}

function checkPurity(rows: Row[], imports: Import[]): string[] {
  const pure = rows.filter((row) => row.pure).map(({ folder }) => folder);
  return imports
    .filter(({ from, to }) => pure.includes(folderOf(from)) && isBuiltin(to) && !PURE_MODULES.test(to))
    .map(({ from, to }) => `${from} imports ${to}, but must be pure`);
}

function findCycles(imports: Import[]): string[] {
  const cycles: string[] = [];
  const seen = new Set<string>();
  const visit = (file: string, trail: string[]) => {
    if (trail.includes(file)) cycles.push(`A cycle: ${[...trail.slice(trail.indexOf(file)), file].join(' → ')}`);
    if (seen.has(file)) return;
    seen.add(file);
    for (const { from, to } of imports) if (from === file) visit(to, [...trail, file]);
  };
  for (const { from } of imports) visit(from, []);
  return cycles;
}
