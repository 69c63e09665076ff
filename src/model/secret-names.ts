// The variable and the keyring id that we suggest for a secret.
import { stemOf } from './credentials/naming.js';
import type { Secret } from './secrets.js';

export function variableFor(server: string, secret: Pick<Secret, 'title' | 'keyPath' | 'isPart'>): string {
  const { title, keyPath, isPart } = secret;
  const holder = keyPath[0] === 'env' ? keyPath[1] : undefined;
  if (holder === title && !isPart) return title;
  const what = /^authorization$/i.test(title) ? 'token' : title.replace(/^x-/i, '');
  // A name such as FIGMA_API_KEY says whose it is already.
  const owned =
    (holder !== undefined && `${title}_`.startsWith(`${stemOf(holder)}_`)) ||
    server.split(/[^a-z\d]+/i).some((word) => word.length > 2 && what.toLowerCase().startsWith(word.toLowerCase()));
  const variable = (owned ? what : `${server}_${what}`)
    .replace(/\W+/g, '_')
    .replace(/^(?=\d)/, '_')
    .toUpperCase();
  // A variable's own name means all of its value.
  return isPart && variable === holder ? `${variable}_SECRET` : variable;
}

export function inputFor({ title }: Pick<Secret, 'title'>): string {
  return title.toLowerCase().replace(/[^a-z0-9]+/g, '-');
}
