import { DocumentError, parseDocument } from '../../src/documents/document.js';

export function open(source, format) {
  return parseDocument(Buffer.from(source), format);
}

export function edit(source, format, edits, options) {
  return open(source, format).edit(edits, options).toString();
}

/** Sets one key, given as a dotted path, or removes it when there is no value. */
export function set(source, format, path, value) {
  return edit(source, format, [{ keyPath: path.split('.'), value }]);
}

/** The refusal that some work ends in, as `line:column cause`. */
export function refusal(work) {
  try {
    work();
  } catch (error) {
    if (!(error instanceof DocumentError)) throw error;
    return `${error.line}:${error.column} ${error.message}`;
  }
  return undefined;
}
