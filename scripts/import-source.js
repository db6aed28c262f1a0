import { rm } from 'node:fs/promises';
import { randomUUID } from 'node:crypto';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';

/** Imports a module that is given as text, with paths from src/. Node 20 cannot import TypeScript, so it is bundled first. */
export async function importSource(contents) {
  const outfile = resolve('node_modules/.cache/source', `${randomUUID()}.mjs`);
  await build({
    stdin: { contents, resolveDir: 'src' },
    outfile,
    bundle: true,
    packages: 'external',
    format: 'esm',
    platform: 'node',
    logLevel: 'warning',
  });
  return import(pathToFileURL(outfile).href).finally(() => rm(outfile));
}
