// A file's extended attributes. On Linux they include its ACL and its SELinux label.
import type * as Xattr from '@napi-rs/xattr';

/** The usual Linux build comes first, since the library's own search for it takes longer than all the rest. */
const LOADERS = [() => require('@napi-rs/xattr-linux-x64-gnu'), () => require('@napi-rs/xattr')];

let library: typeof Xattr | null | undefined;

/** Null where no build of the library is installed, as on Windows. */
function load(): typeof Xattr | null {
  for (const loader of LOADERS) {
    try {
      if (library === undefined) library = loader() as typeof Xattr;
    } catch {
      // Not installed, or built for another system.
    }
  }
  library ??= null;
  return library;
}

export function canSeeAttributes(): boolean {
  return load() !== null;
}

/** Gives `copy` the attributes of `original`, and no others. False when the system refuses any part of that. */
export function copyAttributes(original: string, copy: string): boolean {
  const xattr = load();
  if (!xattr) return false;
  try {
    const names = xattr.listAttributesSync(original);
    // A new file takes an ACL from its folder, though the original may have none.
    for (const name of xattr.listAttributesSync(copy)) if (!names.includes(name)) xattr.removeAttributeSync(copy, name);
    for (const name of names) {
      const value = xattr.getAttributeSync(original, name);
      if (!value) return false;
      // Setting a label takes a privilege, even to leave it as it is.
      if (!xattr.getAttributeSync(copy, name)?.equals(value)) xattr.setAttributeSync(copy, name, value);
    }
    return process.platform !== 'darwin' || !hasMacAcl(original, copy);
  } catch {
    return false;
  }
}

/** macOS keeps ACLs apart from attributes. Its `ls` prints a line for each file, and one more for each ACL entry. */
function hasMacAcl(...files: string[]): boolean {
  const { execFileSync } = process.getBuiltinModule('node:child_process');
  const listing = execFileSync('/bin/ls', ['-lde', ...files], { encoding: 'utf8', env: {}, stdio: 'pipe' });
  return listing.trimEnd().split('\n').length !== files.length;
}
