import { parseSync } from '@swc/core';

/** Stands for a name that is not written out, and so cannot be checked. */
export const COMPUTED = '(computed)';

const LOADING_CALL = /^(import|require|getBuiltinModule)$/;

/** The node that names a module, if this one loads a module or takes its types. */
function specifierOf(node) {
  switch (node.type) {
    case 'ImportDeclaration':
    case 'ExportAllDeclaration':
    case 'ExportNamedDeclaration':
      return node.source;
    case 'TsImportType':
      return node.argument;
    case 'TsExternalModuleReference':
      return node.expression;
    case 'CallExpression': {
      const { type, value, property } = node.callee;
      const name = type === 'Import' ? 'import' : (value ?? property?.value);
      return LOADING_CALL.test(name) ? node.arguments[0]?.expression : undefined;
    }
    default:
      return undefined;
  }
}

/** Every module that a TypeScript text names. */
export function importsIn(text: string): string[] {
  const found = new Set<string>();
  const visit = (node) => {
    if (typeof node !== 'object' || node === null) return;
    const specifier = specifierOf(node);
    if (specifier) found.add(specifier.type === 'StringLiteral' ? specifier.value : COMPUTED);
    Object.values(node).forEach(visit);
  };
  visit(parseSync(text, { syntax: 'typescript', target: 'esnext' }));
  return [...found];
}
