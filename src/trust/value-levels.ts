// Decides where each value of a launch is hidden. A value from a reference is private unless it is plainly a setting.
import fs from 'node:fs';
import path from 'node:path';
import type { LaunchValue, Level } from '../connection/launch.js';
import { namesSecret, roleOf } from '../model/credentials/names.js';
import { tokenSpans } from '../model/credentials/shapes.js';
import type { Field } from '../model/definition.js';
import type { Reference } from '../model/references.js';
import { linesOf, partsOf, pathParts, type ValuePart } from './value-parts.js';

/** A reference's value, and its place in the definition. */
export interface Resolved {
  reference: Reference;
  value: string;
  field: Field;
  /** The variable or header that it is part of. */
  key: string;
}

/** A value this long is unlikely to be in a server's text by chance, unless it is a single word. */
const LONG = 12;

/** Such as `postgres`, `neo4j`, `Admin123`, `MyAPIProject` and `8080`. */
const WORD =
  /^(?:(?:[A-Za-z][a-z]{0,14}|[A-Z]{2,15})(?:[A-Z]{0,4}[A-Z][a-z]{3,14}){0,3}(?:\d{1,4}[a-z]{0,3})?|\d{1,8}[a-z]{0,2})$/;
const HEX_KEY = /^[\da-f]{8}(?:-?[\da-f]){4,}$/i;
const SETTINGS = [
  // A region.
  /^[a-z]{2,12}(?:-[a-z]{2,9}){0,2}-?(?:north|south|east|west|central){1,2}-?\d{0,2}(?:-?[a-z])?$/,
  // A time zone.
  /^(?:Africa|America|Asia|Atlantic|Australia|Europe|Pacific)\/[A-Za-z_/]+$/,
  // A host, with or without a scheme and a port.
  /^(?:[\w+]+:\/\/[\w.-]+|localhost|\d+(?:\.\d+){3}|[a-z\d.-]+\.(?:com|org|net|io|dev|local|internal))(?::\d+)?\/?$/,
];

/** `credentials` are those that were recognised in the resolved definition, whether or not a reference gave them. */
export function launchValues(
  resolved: readonly Resolved[],
  credentials: readonly string[],
  plain: readonly string[],
): LaunchValue[] {
  const defaults = resolved.filter(isDefault).map(({ value }) => value);
  return [
    ...resolved.flatMap((each) => referenceValues(each, plain)),
    ...credentials.flatMap((text) => {
      const values = valuesIn({ text, isCredential: true });
      if (isLocalPath(text)) return lowered(values, 'known');
      const isInDefault = !holdsRandomRun(text) && defaults.some((value) => value.includes(text));
      return isInDefault ? lowered(values, 'sensitive') : values;
    }),
  ];
}

/** An error may quote the request, so its query and its headers are hidden there even when they are literal. */
export function requestValues(url: string, headers: Readonly<Record<string, string>>): LaunchValue[] {
  const query = /\?([^#]*)/.exec(url)?.[1] ?? '';
  const texts = [query, ...new URLSearchParams(query).values(), ...Object.values(headers).flatMap(withoutScheme)];
  return texts.map((text) => ({ text, level: 'sensitive' }));
}

function referenceValues(resolved: Resolved, plain: readonly string[]): LaunchValue[] {
  const { reference, value, field, key } = resolved;
  const isCredential = reference.kind !== 'variable' || namesSecret(reference.name) || namesSecret(key);
  const values = valuesIn({ text: value, isCredential });
  if (field === 'url' && !value.includes('://')) {
    // A piece of a URL may be part of its path, or of its host, which parsing puts in lower case.
    values.push(...[{ text: value.toLowerCase(), isCredential }, ...pathParts(value)].map(rated));
  }
  // A `--plain` that was given for a dummy key or URL must not uncover the real one, so it frees only a bare id.
  const isBareId = reference.kind === 'variable' && !isCredential && /^[\w.-]+$/.test(value);
  const names = isBareId && tokenSpans(value).length === 0 ? [reference.name, key] : [];
  const isHarmless =
    names.some((name) => plain.includes(name)) ||
    /^(?:true|false)$/i.test(value) ||
    (reference.kind === 'variable' && field !== 'url' && isLocalPath(value));
  if (isHarmless) return lowered(values, 'known');
  // An agent may have to send an id back, as a choice from an `enum`.
  if (!isCredential && reference.kind === 'variable' && roleOf(reference.name) === 'public' && !isDefault(resolved))
    return values.map(({ text, level }) => ({ text, level: level === 'secret' ? 'private' : level }));
  return isDefault(resolved) && !holdsRandomRun(value) ? lowered(values, isCredential ? 'sensitive' : 'known') : values;
}

function valuesIn({ text, isCredential }: ValuePart): LaunchValue[] {
  // A login such as `user/password` may be printed without its user.
  const password = isCredential ? (/^[\w.@-]{1,64}[:/]([^/].*)$/.exec(text)?.slice(1) ?? []) : [];
  const wholes = new Set([...withoutScheme(text), ...linesOf(text), ...password]);
  // Whatever the value's format, a random run in it may be the key. In a host, it is printed in lower case.
  const keys = randomRuns(text).flatMap((run) => (text.includes('.') ? [run, run.toLowerCase()] : run));
  return [
    ...[...wholes].map((whole) => rated({ text: whole, isCredential })),
    ...partsOf(text).map(rated),
    ...keys.map((key): LaunchValue => ({ text: key, level: 'secret' })),
  ];
}

function rated(part: ValuePart): LaunchValue {
  return { text: part.text, level: levelOf(part) };
}

function levelOf({ text, isCredential }: ValuePart): Level {
  const isSetting = text.length < 100 && SETTINGS.some((pattern) => pattern.test(text));
  const isShortName = /^[A-Za-z][a-z]{0,14}$/.test(text) || (text.length < LONG && isMadeOfWords(text));
  const isOrdinary = (isShortName || isSetting) && !holdsRandomRun(text);
  if (isCredential) {
    // A password such as `postgres` is also a word that its server uses all the time.
    if (/^[a-z]{1,10}$/.test(text)) return 'sensitive';
    if (isOrdinary) return 'private';
    // A short one could turn up by chance in an image's base64, and one such as `shop_development` in any file.
    const mayBeData = text.length < 8 || (!/[A-Z\d]/.test(text) && isMadeOfWords(text));
    return mayBeData ? 'secret' : 'credential';
  }
  if (isOrdinary) return 'sensitive';
  // Of a URL, a path or a sentence, identifiers lose only the random parts, which are rated by themselves.
  if (/^\/[a-z]+\/|:\/\/|\s/.test(text)) return 'private';
  return holdsRandomRun(text) || (text.length >= LONG && !isMadeOfWords(text)) ? 'secret' : 'private';
}

function isMadeOfWords(text: string): boolean {
  return text.split(/[ _.,/:@-]+/).every((piece) => !piece || WORD.test(piece));
}

function randomRuns(text: string): string[] {
  return text.split(/[^\w-]+/).filter((run) => run.length >= LONG && (HEX_KEY.test(run) || !isMadeOfWords(run)));
}

function holdsRandomRun(text: string): boolean {
  return randomRuns(text).length > 0;
}

function isDefault({ reference, value }: Resolved): boolean {
  return reference.kind === 'variable' && reference.fallback === value;
}

/** A path that exists or whose folder does, or a list such as PATH. A URL's path looks alike, but does not exist. */
function isLocalPath(text: string): boolean {
  if (!path.isAbsolute(text)) return false;
  const [first = ''] = text.split(path.delimiter);
  const parent = path.dirname(first);
  if (fs.existsSync(first)) return true;
  return parent !== path.dirname(parent) && fs.existsSync(parent) && !holdsRandomRun(path.basename(first));
}

/** Also gives the token alone, for a value such as `Bearer TOKEN`. */
function withoutScheme(text: string): string[] {
  return [text, text.replace(/^\w+ /, '')];
}

function lowered(values: readonly LaunchValue[], level: Level): LaunchValue[] {
  return values.map(({ text }) => ({ text, level }));
}
