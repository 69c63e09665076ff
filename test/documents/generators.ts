import fc from 'fast-check';
import { parse } from 'smol-toml';

// Keys come from a small pool, so that documents and edits often meet.
const key = fc.oneof(
  { weight: 8, arbitrary: fc.constantFrom('a', 'b', 'c') },
  { weight: 1, arbitrary: fc.constantFrom('__proto__', 'constructor', '', '10', 'é.☕', 'x "y"\\', '#', '//') },
);
const text = fc.oneof(
  fc.string({ unit: 'binary', maxLength: 6 }),
  fc.string({ unit: 'binary-ascii', maxLength: 6 }),
  fc.constantFrom('\\', '"', '/* , */', '// }', '# ]', '"""', "'''", 'à\u0085', '\n[a]\n', 'long '.repeat(20)),
);
const number = fc.oneof(fc.integer(), fc.constantFrom(0.5, 1e21, -1e-7, 2 ** 60));
const list = (item, maxLength = 3) => fc.array(item, { maxLength });
const joined = (...parts) =>
  fc.tuple(...parts.map((part) => (typeof part === 'string' ? fc.constant(part) : part))).map((all) => all.join(''));

/** Values that every format can hold. */
export const value = fc.letrec((tie) => ({
  value: fc.oneof({ maxDepth: 3 }, fc.oneof(text, number, fc.boolean()), tie('object'), list(tie('value'))),
  object: list(fc.tuple(key, tie('value'))).map(Object.fromEntries),
})).value;

export const keyPath = fc.array(key, { minLength: 1, maxLength: 3 });
export const containerPath = list(key, 2);
export const edits = list(fc.record({ keyPath, value: fc.option(value, { nil: undefined, freq: 3 }) }), 4);

/** Items between brackets, with anything that `gap` gives on both sides of every comma. */
function brackets(open, close, item, gap, trailingComma) {
  return fc
    .tuple(list(joined(gap, item, gap), 4), trailingComma, gap)
    .map(([items, trailing, last]) => open + items.join(',') + (trailing && items.length ? ',' : '') + last + close);
}

export function jsonText(lenient) {
  const blanks = ['', '', '', ' ', '\n', '\n  ', '\r\n\t', '\n\n    ', ' \n', '\r'];
  const comments = [' // é, "x" }\n', '/* , // */', '/*\n*/ ', '\n  // /* \r\n', '/**/'];
  const gap = list(fc.constantFrom(...blanks, ...(lenient ? comments : [])), 2).map((parts) => parts.join(''));
  const trailingComma = lenient ? fc.boolean() : fc.constant(false);
  const name = fc.oneof(
    { weight: 9, arbitrary: key.map((each) => JSON.stringify(each)) },
    { weight: 1, arbitrary: fc.constant('"\\u0061"') },
  );
  const scalar = fc.oneof(
    text.map((each) => JSON.stringify(each)),
    fc.constantFrom('null', 'true', 'false', '0', '-1.50', '1E+3', '12345678901234567890', '"\\ud83d\\/"'),
  );
  const { object } = fc.letrec((tie) => ({
    value: fc.oneof({ maxDepth: 3 }, scalar, { weight: 3, arbitrary: tie('object') }, tie('array')),
    object: brackets('{', '}', joined(name, gap, ':', gap, tie('value')), gap, trailingComma),
    array: brackets('[', ']', tie('value'), gap, trailingComma),
  }));
  const tidy = fc
    .tuple(list(fc.tuple(key, value)), fc.constantFrom('', '  ', '\t'))
    .map(([members, unit]) => JSON.stringify(Object.fromEntries(members), null, unit));
  return joined(gap, fc.oneof({ weight: 4, arbitrary: object }, { weight: 1, arbitrary: tidy }), gap);
}

export function readToml(source) {
  return parse(source, { integersAsBigInt: 'asNeeded' });
}

export function succeeds(work) {
  try {
    work();
    return true;
  } catch {
    return false;
  }
}

export function tomlText() {
  const space = fc.constantFrom('', '', ' ', '\t ');
  const gap = fc.constantFrom('', '', ' ', ' ', '\n  ', ' # é, "x" }\n', '\r\n');
  const name = fc
    .tuple(key, fc.nat(5))
    .map(([each, style]) => (style > 1 && /^\w+$/.test(each) ? each : style ? `'${each}'` : JSON.stringify(each)));
  const dotted = fc
    .tuple(name, fc.oneof(fc.constant([]), list(name, 2)), fc.constantFrom('.', '.', ' . '))
    .map(([first, rest, dot]) => [first, ...rest].join(dot));
  const scalar = fc.oneof(
    text.map((each) => JSON.stringify(each)),
    fc.constantFrom('true', '0xFF', '1_000', '+1.0e3', '-inf', 'nan', '9223372036854775807', "'C:\\'", '""', "''"),
    fc.constantFrom('1979-05-27 07:32:00.123456Z', '1979-05-27', '07:32:00', '1979-05-27T00:32:00-07:00'),
    fc.constantFrom('"""\n[a]\n\nb = 1 # \\"""\\\n """""', "'''\n\n[a.b]\n'' '''''", '""""""', "''''a'''"),
  );
  const { pair } = fc.letrec((tie) => ({
    value: fc.oneof({ maxDepth: 2 }, { weight: 2, arbitrary: scalar }, tie('table'), tie('array')),
    pair: joined(dotted, space, '=', space, tie('value')),
    table: brackets('{', '}', tie('pair'), gap, fc.boolean()),
    array: brackets('[', ']', tie('value'), gap, fc.boolean()),
  }));
  const statement = fc.oneof(
    { weight: 6, arbitrary: pair },
    { weight: 4, arbitrary: joined('[', space, dotted, space, ']') },
    { weight: 1, arbitrary: joined('[[', dotted, ']]') },
    { weight: 3, arbitrary: fc.constant('') },
  );
  const line = joined(space, statement, fc.constantFrom('', '', ' ', ' # [a] à'), fc.constantFrom('\n', '\n', '\r\n'));
  // A line that would define something twice is left out.
  const extend = (source, next) => (succeeds(() => readToml(source + next)) ? source + next : source);
  return fc.tuple(fc.array(line, { maxLength: 14, size: 'max' }), fc.boolean()).map(([lines, ended]) => {
    const source = lines.reduce(extend, '');
    return ended ? source : source.replace(/\r?\n$/, '');
  });
}

/** A document with a few characters dropped, added or replaced. */
export function damaged(source) {
  const junk = fc.constantFrom('', '', ...'{}[],:="\'\\/*#.-+0eu \n\r\t\u0001é');
  return fc.tuple(source, fc.array(fc.tuple(fc.nat(), fc.nat(2), junk), { maxLength: 2 })).map(([whole, cuts]) => {
    const characters = [...whole];
    for (const [at, length, added] of cuts) characters.splice(at % (characters.length + 1), length, added);
    return characters.join('');
  });
}
