import type { Document, Edit, Format } from '../documents/document.js';
import type { Json, KeyPath } from '../model/json.js';
import { remember } from '../model/remember.js';
import { readBytes, realPath, sameBytes } from '../system/files.js';
import { type FileEdit, inFile, openDocument } from './edit.js';

interface Options {
  format: Format;
  isPrivate: boolean;
  lockedAs?: string;
  sorted?: boolean;
  /** What an absent file starts as. */
  seed?: string;
}

/** A document, and the entry edits that a plan has for it. */
export class EntryFile {
  readonly #edits = new Map<string, Edit>();
  readonly #document: Document;

  constructor(
    readonly path: string,
    readonly bytes: Buffer | undefined,
    readonly options: Options,
  ) {
    const seed = options.seed === undefined ? undefined : Buffer.from(options.seed);
    this.#document = openDocument(path, bytes ?? seed, options.format);
  }

  /** As the file has it, before the plan. */
  get(keyPath: KeyPath): unknown {
    return inFile(this.path, () => this.#document.get(keyPath));
  }

  members(keyPath: KeyPath): Record<string, unknown> {
    return inFile(this.path, () => this.#document.members(keyPath));
  }

  /** As the file will have it, after the plan. */
  planned(keyPath: KeyPath): unknown {
    const edit = this.#edits.get(keyPath.join('\0'));
    return edit ? edit.value : this.get(keyPath);
  }

  set(keyPath: KeyPath, value: Json | undefined): void {
    this.#edits.set(keyPath.join('\0'), { keyPath, value });
  }

  toEdit(): FileEdit[] {
    if (this.#edits.size === 0) return [];
    const { format, sorted, isPrivate, lockedAs } = this.options;
    const entries = { format, sorted, edits: [...this.#edits.values()] };
    const after = inFile(this.path, () => this.#document.edit(entries.edits, entries));
    return [{ path: this.path, before: this.bytes, after, isPrivate, lockedAs, entries }];
  }
}

/** The files as one run sees them, each read once, and the edits planned for them. It never writes. */
export class Draft {
  readonly #realPaths = new Map<string, string>();
  readonly #bytes: Map<string, Buffer | undefined>;
  readonly #entryFiles = new Map<string, EntryFile>();
  readonly #wholeFiles = new Map<string, { content(): string | Buffer | undefined; isPrivate: boolean }>();

  /** `overlay` stands in for what is on disk. */
  constructor(overlay?: ReadonlyMap<string, Buffer | undefined>) {
    this.#bytes = new Map(overlay);
  }

  realPath(path: string): string {
    return remember(this.#realPaths, path, () => realPath(path));
  }

  read(path: string): Buffer | undefined {
    const real = this.realPath(path);
    return remember(this.#bytes, real, () => readBytes(real));
  }

  pathsRead(): string[] {
    return [...this.#realPaths.keys()];
  }

  /** Whether the disk still holds what was read, in which case so does any plan made from it. */
  isCurrent(): boolean {
    return (
      [...this.#realPaths].every(([path, real]) => realPath(path) === real) &&
      [...this.#bytes].every(([path, bytes]) => sameBytes(readBytes(path), bytes))
    );
  }

  /** Providers that share a file get one object, so that it is edited once. */
  open(path: string, options: Options): EntryFile {
    const real = this.realPath(path);
    const file = remember(this.#entryFiles, real, () => new EntryFile(real, this.read(real), options));
    // The file must suit its strictest reader.
    if (file.options.format !== options.format) openDocument(real, file.bytes, options.format);
    file.options.lockedAs ??= options.lockedAs;
    return file;
  }

  /** Plans a whole file, or its deletion. `content` is asked for once, when the plan is complete. */
  write(path: string, content: () => string | Buffer | undefined, isPrivate = true): void {
    this.#wholeFiles.set(this.realPath(path), { content, isPrivate });
  }

  edits(): FileEdit[] {
    const whole = [...this.#wholeFiles].map(([path, { content, isPrivate }]): FileEdit => {
      const text = content();
      return { path, before: this.read(path), after: text === undefined ? undefined : Buffer.from(text), isPrivate };
    });
    const byEntry = [...this.#entryFiles.values()].flatMap((file) => file.toEdit());
    return [...byEntry, ...whole].filter(({ before, after }) => !sameBytes(before, after));
  }
}
