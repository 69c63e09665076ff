// From the text that a README prints to the entries in it. No error quotes that text: it may hold a real secret.
import { DocumentError, parseDocument } from '../../../documents/document.js';
import { checkEncoding } from '../../../documents/encoding.js';
import type { KeyPath } from '../../../model/json.js';
import { usage } from '../../../model/rules.js';
import { redactText } from '../../../model/secrets.js';
import type { Entry } from '../../../providers/provider.js';
import type { Host } from '../../../system/host.js';
import { containedEntries, entriesAt, looksLikeEntry } from '../../../workspace/loose-entries.js';

export interface Pasted {
  /** What the snippet calls it, made into a valid name. */
  name?: string;
  entry: Entry;
  container: KeyPath;
  /** The keys that stand beside the servers. */
  siblings: string[];
}

const FENCED = /^[ \t]*(`{3,}|~{3,})[^\n`]*\n(.*?)^[ \t]*\1/gms;
const COMMENTS = /^(?:\s|\/\/.*|\/\*[\s\S]*?\*\/|#.*)*/;
/** VS Code's `inputs` only describe the prompts for `${input:id}`. */
const BESIDE_SERVERS = ['inputs', '$schema'];

export function parseSnippet(host: Host, bytes: Buffer): Pasted[] {
  const root = readRoot(bytes);
  if (looksLikeEntry(root)) {
    // `code --add-mcp` takes the name inside the entry.
    const { name, ...entry } = root;
    return [{ name: typeof name === 'string' ? validName(name) : undefined, entry, container: [], siblings: [] }];
  }
  const contained = containedEntries(host, root);
  const found = contained.length > 0 ? contained : entriesAt(root, []);
  if (found.length === 0) {
    throw usage(
      'The snippet holds no server: nothing in it has a "command" or a "url".',
      'Paste the "mcpServers" or "servers" block, or one entry of it.',
    );
  }
  const used = [...BESIDE_SERVERS, ...found.map(({ name, container }) => container[0] ?? name)];
  const siblings = Object.keys(root).filter((key) => !used.includes(key));
  return found.map(({ name, entry, container }) => ({ name: validName(name), entry, container, siblings }));
}

function readRoot(bytes: Buffer): Record<string, unknown> {
  try {
    checkEncoding(bytes);
    const text = unfenced(bytes.toString().replace(/^\ufeff/, ''));
    const start = text.replace(COMMENTS, '');
    if (/^(?:\[[\w"' .-]+\]|[\w.-]+\s*=)/.test(start)) return parseDocument(Buffer.from(text), 'toml').members([]);
    // A fragment lacks the braces around it.
    return parseDocument(Buffer.from(start.startsWith('"') ? `{${text}\n}` : text), 'jsonc').members([]);
  } catch (error) {
    if (!(error instanceof DocumentError)) throw error;
    throw usage(
      `Cannot read the snippet, line ${error.line}, column ${error.column}: ${error.message}.`,
      'Copy the whole block of JSON or TOML, and take out any "..." that stands for more.',
    );
  }
}

/** The inside of a Markdown code block, on the lines where it stood. */
function unfenced(text: string): string {
  const [block, ...more] = text.matchAll(FENCED);
  if (more.length > 0) throw usage('The snippet has several code blocks.', 'Paste the one that holds the server.');
  return block ? `${text.slice(0, block.index).replace(/[^\n]/g, '')}\n${block[2]}` : text;
}

/** "Brave Search" becomes `Brave-Search`, and "github.com/acme/files" becomes `files`. */
function validName(name: string): string | undefined {
  if (redactText(name) !== name) return undefined;
  return name
    .split('/')
    .at(-1)
    ?.match(/[A-Za-z0-9][\w-]*/g)
    ?.join('-')
    .slice(0, 64);
}
