import type { Failure } from '../model/errors.js';
import { usage } from '../model/rules.js';

export function unclear(message: string): Failure {
  return usage(message, 'Put "--" before its command, and our flags before that.');
}

/** oclif would take the `-h` of `add db mysql-mcp -h localhost` for a call for help, and exit 0 with nothing added. */
export function checkShortHelp(argv: readonly string[]): void {
  const at = argv.findIndex((word) => word === '-h' || word === '--');
  const hasValue = argv[at] === '-h' && /^[^-]/.test(argv[at + 1] ?? '');
  if (!hasValue || at < 4 || (argv[1] !== 'add' && argv[1] !== 'update')) return;
  throw unclear(`"-h" may be the server's own flag.`);
}
