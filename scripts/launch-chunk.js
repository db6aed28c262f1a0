// Decides what a launch loads: one chunk, with all that the entry imports statically, less the deferred modules.
import { existsSync, readFileSync } from 'node:fs';
import { basename, extname, parse, relative, resolve } from 'node:path';

/** These are bundled as they are, but each runs only when one of its exports is first read, as with `import defer`. */
const DEFERRED = [
  // Helpers of Nest's console logger. As they run, Node loads all of fetch, and its calendar data.
  'node_modules/@nestjs/common/services/utils/redact.util.js',
  'node_modules/@nestjs/common/services/utils/format-log-timestamp.util.js',
  // With Nest's router and middleware, which only HTTP needs.
  'node_modules/@nestjs/core/nest-application.js',
  // With its parser and decoders. The settings are read synchronously, so this cannot be an import().
  'src/config/env-file.ts',
].map((file) => resolve(file));

/** loader.js knows a deferred chunk by this name. */
const deferredChunk = (file) => `deferred-${parse(file).name}`;

/** TypeScript is imported under the name of its output. */
const sourceAt = (path) => [path, path.replace(/\.js$/, '.ts')].find((file) => extname(file) && existsSync(file));

/**
 * An esbuild plugin that sets the entry points. esbuild makes a chunk for each set of entry points that share code, and
 * each import() is one, which would cut a launch into some fifty files. So here every other entry point imports `entry`
 * first: all of them then share all its code, and that stays in one piece.
 */
export const launchChunk = (entry) => ({
  name: 'launch-chunk',
  setup(esbuild) {
    const main = resolve(entry);
    esbuild.initialOptions.entryPoints = [
      main,
      ...DEFERRED.map((file) => ({ in: `./${relative('.', file)}`, out: deferredChunk(file) })),
    ];

    esbuild.onResolve({ filter: /^\./ }, ({ path, kind, importer, resolveDir }) => {
      if (kind === 'require-call') return undefined;
      const file = sourceAt(resolve(resolveDir, path));
      if (file && kind !== 'import-statement') return { path: relative('.', file), namespace: 'on-demand' };
      // An index only passes names on, and esbuild must see which.
      const isDeferred = DEFERRED.includes(file) && basename(importer) !== 'index.js';
      return isDeferred ? { path: `./${deferredChunk(file)}.js`, external: true } : undefined;
    });

    esbuild.onLoad({ filter: /^/, namespace: 'on-demand' }, ({ path }) => {
      const target = JSON.stringify(resolve(path));
      const statements = [`import ${JSON.stringify(main)}`, `export * from ${target}`];
      if (/^export default\b/m.test(readFileSync(path, 'utf8'))) statements.push(`export { default } from ${target}`);
      return { contents: statements.join(';'), resolveDir: '.' };
    });
  },
});
