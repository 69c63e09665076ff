// Turns a line of credential-cases.ts into an entry.
import { drawCase } from '../support/draw.mjs';

export function fill(line: string, luck): { entry: object; secrets: string[] } {
  const { text: filled, secrets } = drawCase(line, luck);
  const [, place, text] = /^(\w+) (.*)$/.exec(filled) ?? [];
  const [, name, value] = /^(.*?)(?:=|: )(.*)$/.exec(text) ?? [];
  const entries = {
    env: { env: { [name]: value } },
    header: { headers: { [name]: value } },
    args: { args: text.split('  ') },
  };
  return { entry: entries[place] ?? { [place]: text }, secrets };
}
