// Nest finds a constructor's dependencies in decorator metadata, which swc emits and esbuild does not.
import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { transform } from '@swc/core';

/** Compiles as tsconfig.json does. */
export const jsc = {
  target: 'es2023',
  parser: { syntax: 'typescript', decorators: true },
  transform: { legacyDecorator: true, decoratorMetadata: true, useDefineForClassFields: false },
};

/** One process may build several bundles of nearly the same source. */
const compiled = new Map();

/** An esbuild plugin that compiles TypeScript with swc. `read` gives a file's source. */
export const swcPlugin = (read = (path) => readFile(path, 'utf8')) => ({
  name: 'swc',
  setup: (esbuild) =>
    esbuild.onLoad({ filter: /\.ts$/ }, async ({ path }) => {
      const options = { jsc, swcrc: false, filename: path, sourceFileName: basename(path), sourceMaps: 'inline' };
      const source = await read(path);
      const key = path + source;
      if (!compiled.has(key)) compiled.set(key, transform(source, options));
      return { contents: (await compiled.get(key)).code };
    }),
});
