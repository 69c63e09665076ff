import { type Interfaces, run, settings } from '@oclif/core';
import pjson from '../package.json' with { type: 'json' };
import { commands } from './commands/index.js';
import { report } from './commands/report.js';
import { checkShortHelp } from './commands/unclear-flags.js';
import { printed } from './interactive/terminal.js';
import { committed } from './transaction/committed.js';

export { commands };

/** `root` is the package's folder. */
export async function main(root: string): Promise<{ changed: boolean }> {
  const argv = process.argv.slice(2);
  settings.enableAutoTranspile = false;
  // Node itself would print the message unredacted. A rejection that nobody handles comes here too.
  process.on('uncaughtException', (error) => {
    // `--json` prints one object, so after a result the error is reported as text.
    report(error, printed.result ? [] : argv, commands, root);
    process.exit();
  });
  try {
    checkShortHelp(argv);
    await run(argv, { root, pjson: pjson as Interfaces.PJSON, userPlugins: false, devPlugins: false });
  } catch (error) {
    report(error, argv, commands, root);
  }
  return { changed: committed.any };
}
