// The stand-ins that READMEs print where a person's own value belongs.

import { namesSecret } from './credentials/names.js';
import { titleOfPart } from './credentials/naming.js';
import { type Definition, type Field, mapTexts } from './definition.js';
import type { Failure } from './errors.js';
import { variableReference } from './references.js';
import { usage } from './rules.js';
import { variableFor } from './secret-names.js';
import { redact } from './secrets.js';
import { shellLine } from './text.js';

export interface Placeholder {
  /** What stands for it in the definition. It holds a NUL, which no saved definition may. */
  mark: string;
  text: string;
  field: Field;
  /** The variable or header that it is in, or the number of the argument. */
  key: string;
  /** What a secret is called. Undefined for any other value. */
  secret?: string;
  /** Whether its variable, header or argument has more than the placeholder. */
  isPart: boolean;
}

const FORMS = [
  // A path is asked for as a whole.
  String.raw`(?:[a-z]:|~|\.{1,2})?(?:[\\/]?(?:absolute|full|your)[\\/_-]+path|[\\/]?\bpath[\\/]+to|[\\/](?:Users|home)[\\/]+(?:username|yourname|your[_-]\w+|you))\b[^,;]*`,
  String.raw`(?<!\(\?P?)<{1,2}[a-z][^<>\n]{0,80}>+`,
  String.raw`\{\{ ?[a-z][\w .-]*\}\}`,
  String.raw`[[{](?:your|insert|api)[\w .-]*[\]}]`,
  String.raw`\{\w*(?:key|token|secret|password|_id)\}`,
  '(?<=://user(?:name)?:)pass(?:word)?(?=@)|(?<=://)user(?:name)?(?=:pass(?:word)?@)',
  String.raw`\b\w{1,8}[_-]\*{3,}|\byour[._]email@[\w.-]+`,
  String.raw`^your [\w ]+$`,
  String.raw`\b(?:\w[\w-]{0,40}[_-])?(?:your(?:[_-][\w-]+|(?:api|access)?(?:key|token|secret|password|username|name|domain|org|company)\w*)|(?:replace|change)[_-]?(?:me|this|with[\w-]*)|placeholder|x{4,}[x_-]*)\b`,
  String.raw`\b\w[\w-]{0,60}(?:key|token|secret|password|id|url|path|value|goes)[_-]here\b`,
  String.raw`^(?:\w{1,8}[_-])?(?:\.{3}|…|\*{3,})$`,
];
/** A reference comes first, so that nothing inside one is taken for a placeholder. */
const PLACEHOLDER = new RegExp(String.raw`(\$\{[^}]*\})|${FORMS.join('|')}`, 'gi');
/** In a secret's place, also nothing at all, anything in brackets, and words that merely call it a secret. */
const SECRET_STAND_IN =
  /^(?:|[[{(][\w .-]+[\]})]|(?:(?:my|the|an?|example|sample|insert|enter|paste|api|access|auth)[_ -]?)*(?:key|token|secret|password)|(?:[a-z]{2,12}[_-]){2,4}(?:key|token))$/i;

export function holdsPlaceholder(text: string): boolean {
  return [...text.matchAll(PLACEHOLDER)].some(([, reference]) => !reference);
}

/**
 * Puts a mark in each placeholder's place. Those that a flag then replaces need no asking.
 * An editor's open folder is one too, unless the server is to run `inEditor`.
 */
export function markPlaceholders(
  definition: Definition,
  inEditor = false,
): { marked: Definition; placeholders: Placeholder[] } {
  const placeholders: Placeholder[] = [];
  const args = definition.transport === 'stdio' ? definition.args : [];
  let position = 0;
  const marked = mapTexts(definition, (whole, field, name) => {
    const flag = field === 'args' ? /^--?([\w-]+)$/.exec(args[position++ - 1] ?? '')?.[1] : undefined;
    const [, joined = '', joinedFlag] = (field === 'args' && /^(--([\w-]+)=)/.exec(whole)) || [];
    const owner = name ?? (whole.startsWith('-') ? joinedFlag : flag) ?? '';
    const mark = (text: string, secret: string | undefined, scheme = ''): string => {
      const placeholder = {
        mark: `\0${placeholders.length}\0`,
        text,
        field,
        key: name ?? String(position),
        secret,
        isPart: text !== whole,
      };
      placeholders.push(placeholder);
      return scheme + placeholder.mark;
    };
    // The whole of a secret is asked for, whatever prefix the README shows of it.
    const [, scheme = '', value = ''] = /^((?:bearer|basic|token) +)?(.*)$/is.exec(whole.slice(joined.length)) ?? [];
    const standsIn = holdsPlaceholder(value) || SECRET_STAND_IN.test(value) || value === owner;
    if (namesSecret(owner) && standsIn && !/[\\/]|\$\{/.test(value)) return joined + mark(value, owner, scheme);
    return whole.replace(PLACEHOLDER, (text: string, reference: string | undefined, at: number) =>
      reference && (inEditor || !reference.endsWith(':workspaceFolder}'))
        ? text
        : mark(text, secretNamed(text, name ?? '', whole.slice(0, at), whole.slice(at + text.length))),
    );
  });
  return { marked, placeholders };
}

/** Judges by the placeholder's own words, and by what stands around it. */
function secretNamed(text: string, holder: string, before: string, after: string): string | undefined {
  if (/[\\/]/.test(text)) return undefined;
  const key = /(\w[\w-]*)["']?[=:] ?["']?(?:\w+ )?$/.exec(before)?.[1];
  if (key && namesSecret(key)) return key;
  if (/:\/\/[^/]*:$/.test(before) && after.startsWith('@')) return titleOfPart(holder, 'password');
  return /bearer $/i.test(before) || namesSecret(text) ? 'token' : undefined;
}

export function isStillIn(definition: Definition, { mark }: Placeholder): boolean {
  return JSON.stringify(definition).includes(JSON.stringify(mark).slice(1, -1));
}

export function fillPlaceholder(definition: Definition, { mark }: Placeholder, value: string): Definition {
  return mapTexts(definition, (text) => text.replace(mark, () => value));
}

/** READMEs often show more example paths than a person needs. Undefined unless the placeholder is a whole argument. */
export function withoutArgument(definition: Definition, { mark }: Placeholder): Definition | undefined {
  if (definition.transport !== 'stdio' || !definition.args.includes(mark)) return undefined;
  return { ...definition, args: definition.args.filter((arg) => arg !== mark) };
}

export function describePlaceholder({ field, key }: Placeholder): string {
  const places = { env: `variable ${key}`, headers: `header ${key}`, args: `argument ${key}`, oauth: `OAuth ${key}` };
  return { ...places, url: 'the URL', command: 'the command', cwd: 'the working folder' }[field];
}

/** The variable that we suggest for a secret placeholder. */
export function variableForPlaceholder(server: string, { field, key, secret = '', isPart }: Placeholder): string {
  return variableFor(server, { title: secret, keyPath: [field, key], isPart });
}

/** For each placeholder, the flag that supplies it, with all that the flag's value must hold. */
export function unfilled(server: string, definition: Definition, placeholders: readonly Placeholder[]): Failure[] {
  const texts: string[] = [];
  // The snippet may hold a real secret beside a placeholder.
  mapTexts(redact(definition), (text) => String(texts.push(text)));
  const suggestion = (each: Placeholder): string =>
    each.secret ? variableReference(variableForPlaceholder(server, each)) : 'VALUE';
  return placeholders.map((placeholder) => {
    const { field, key, mark, secret } = placeholder;
    let text = texts.find((each) => each.includes(mark)) ?? mark;
    for (const each of placeholders) text = text.replace(each.mark, () => suggestion(each));
    const flags = {
      env: shellLine(['--env', `${key}=${text}`]),
      headers: shellLine(['--header', `${key}: ${text}`]),
      args: `all the arguments anew, each with --arg${secret ? `, and argument ${key} as ${shellLine([text])}` : ''}`,
      url: shellLine(['--url', text]),
      command: '--command PROGRAM',
      cwd: '--cwd FOLDER',
      oauth: 'the OAuth flags anew, such as --client-id ID',
    };
    return usage(`The snippet has a placeholder in ${describePlaceholder(placeholder)}.`, `Give ${flags[field]}.`);
  });
}
