import type { Host } from './host.js';
import { findProgram, withoutNpmBin } from './programs.js';

/** For less: quit if the text fits, keep colours, and leave the text on the screen. A person's own options follow. */
const LESS = '-FRX';
const NEEDS_SHELL = /["'$`\\|&;<>(){}*?~]|^\w+=/;

/** Shows a text in the person's pager. False when there is none, or it failed: the text may then be unseen. */
export async function showInPager(host: Host, text: string): Promise<boolean> {
  const env: Host['env'] = { ...withoutNpmBin(host).env, LESS: `${LESS} ${host.env.LESS ?? ''}`.trim() };
  const command = (host.env.PAGER ?? 'less').trim();
  const [name, ...args] =
    host.platform !== 'win32' && NEEDS_SHELL.test(command) ? ['/bin/sh', '-c', command] : command.split(/\s+/);
  // An empty PATH would stand for the working folder.
  const program = name && env.PATH && findProgram({ ...host, env }, name);
  if (!program) return false;
  const { execa } = await import('execa');
  // Ctrl-C is the pager's to handle. If it ended us, the pager and the shell would fight for the terminal.
  const ignore = (): void => {};
  process.on('SIGINT', ignore);
  try {
    const { exitCode, signal } = await execa(program, args, {
      env,
      extendEnv: false,
      input: text,
      stdout: 'inherit',
      stderr: 'inherit',
      reject: false,
    });
    return exitCode === 0 || signal === 'SIGINT';
  } finally {
    process.off('SIGINT', ignore);
  }
}
