// The declarations in src/, for scripts. Node 20 cannot import TypeScript, so they are bundled first.
import { rm } from 'node:fs/promises';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';

const outfile = resolve('node_modules/.cache/catalogue', `${process.pid}.mjs`);

await build({
  stdin: {
    contents: `
      export { DOMAINS } from './domains.js';
      export { metaToolOf } from './core/action/action.js';
      export { Catalog } from './core/action/catalog.js';
      export { describeRequirement } from './core/gitlab/edition.js';
      export { namesInPath } from './core/gitlab/path.js';
      export { inputSchema } from './core/action/input/schema.js';`,
    resolveDir: 'src',
  },
  outfile,
  bundle: true,
  packages: 'external',
  format: 'esm',
  platform: 'node',
  logLevel: 'warning',
});

export const source = await import(pathToFileURL(outfile).href).finally(() => rm(outfile));

export const catalog = new source.Catalog(source.DOMAINS, { toolPrefix: 'gitlab' });

export const actions = (await catalog.all()).sort((a, b) => (a.id < b.id ? -1 : 1));
