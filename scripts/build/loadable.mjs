// In the checkout a bundle can load anything in node_modules. Once installed, it has only its own dependencies.
import fs from 'node:fs';
import { isBuiltin } from 'node:module';
import path from 'node:path';
import { root } from './output.mjs';

const { dependencies, optionalDependencies } = JSON.parse(fs.readFileSync(path.join(root, 'package.json'), 'utf8'));

/** The packages that npm installs beside ours. */
export const INSTALLED = Object.keys({ ...dependencies, ...optionalDependencies });

/** Throws for each module that esbuild left out and an installed package cannot load, even inside a `try`. */
export function checkLoadable(metafiles, shippedFiles) {
  const loadable = [...INSTALLED, ...shippedFiles.map((name) => `./${name}`)];
  const missing = metafiles
    .flatMap(({ outputs }) => Object.values(outputs).flatMap(({ imports }) => imports))
    .map((each) => each.path)
    .filter((name) => !isBuiltin(name) && !loadable.includes(name));
  if (missing.length > 0) throw new Error(`An installed package could not load ${[...new Set(missing)].join(', ')}`);
}
