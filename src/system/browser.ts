import type { Host } from './host.js';
import { findProgram, withoutNpmBin } from './programs.js';

const OPENERS: Partial<Record<NodeJS.Platform, string[][]>> = {
  darwin: [['open']],
  // `start` would have cmd.exe read the address.
  win32: [['rundll32', 'url.dll,FileProtocolHandler']],
};
/** The second is for WSL. */
const OTHER_OPENERS = [['xdg-open'], ['wslview']];

/** Hands an address to the program in BROWSER, or to the system's. Resolves with false if that is missing or fails. */
export async function openBrowser(host: Host, url: string): Promise<boolean> {
  const { env } = withoutNpmBin(host);
  const chosen = host.env.BROWSER?.trim();
  const openers = chosen ? [[chosen], chosen.split(/\s+/)] : (OPENERS[host.platform] ?? OTHER_OPENERS);
  for (const [name = '', ...args] of openers) {
    const program = findProgram({ ...host, env }, name);
    if (!program) continue;
    const { execa } = await import('execa');
    const words = args.includes('%s') ? args.map((arg) => (arg === '%s' ? url : arg)) : [...args, url];
    // It may be the browser itself, which stays open after we have gone.
    const child = execa(program, words, { env, extendEnv: false, stdio: 'ignore', detached: true, reject: false });
    child.unref();
    return !(await child).failed;
  }
  return false;
}
