// Builds the two executables. A bundle starts in less than half the time of the same modules loaded one by one.
import { mkdirSync, writeFileSync } from 'node:fs';
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { build, transform } from 'esbuild';
import { packagesIn, writeNotices, writeSbom } from './bundled-packages.js';
import { source } from './catalogue/source.js';
import { writeCodeCache } from './code-cache.js';
import { launchChunk } from './launch-chunk.js';
import { prebuiltModule } from './search/prebuilt.js';
import { swcPlugin } from './swc.js';
import { buildView } from './view.js';

const OUTPUT = { platform: 'node', target: 'node20.19', minifyWhitespace: true, minifySyntax: true };
const BUNDLE = { ...OUTPUT, bundle: true, format: 'esm', mainFields: ['module', 'main'], metafile: true };

// Nest loads these only if an application asks for them, and `debug` does without the last.
const optionalPackages = [
  '@nestjs/microservices',
  '@nestjs/websockets',
  '@nestjs/platform-express',
  '@fastify/static',
  '@fastify/view',
  '@fastify/multipart',
  'class-transformer',
  'supports-color',
];

// class-validator is optional to Nest too, for ValidationPipe. `external` would also leave out the few validators that we
// import by name, so only Nest's import() of the whole package is left unresolved.
const optionalClassValidator = {
  name: 'optional-class-validator',
  setup: (esbuild) =>
    esbuild.onResolve({ filter: /^class-validator$/ }, ({ kind }) =>
      kind === 'dynamic-import' ? { external: true } : undefined,
    ),
};

// oidc-provider tells its models and errors by their classes' names, which bundling changes. Keeping all names would
// slow every launch.
const oidcProviderNames = {
  name: 'oidc-provider-names',
  setup: (esbuild) =>
    esbuild.onLoad({ filter: /node_modules[\\/]oidc-provider[\\/]lib[\\/].*\.js$/ }, async ({ path }) => ({
      contents: (await transform(await readFile(path, 'utf8'), { keepNames: true })).code,
    })),
};

/** As a file beside the chunks. In a chunk, a large text would be read twice, hashed, and copied out of the bytecode. */
function embedAsFile(name, json) {
  // ASCII is quick to decode.
  const ascii = json.replace(/[^\0-~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
  mkdirSync('dist/chunks', { recursive: true });
  writeFileSync(`dist/chunks/search-${name}.txt`, ascii);
  return `readFileSync(join(import.meta.url, '../search-${name}.txt'), 'latin1')`;
}

const searchIndex = {
  name: 'search-index',
  setup: (esbuild) =>
    esbuild.onLoad({ filter: /src.search.prebuilt\.ts$/ }, async () => ({
      contents: `import { readFileSync } from 'node:fs';\nimport { join } from 'node:path';\n${await prebuiltModule(source, embedAsFile)}`,
    })),
};

/** The server, in chunks that load on demand. */
async function bundleServer() {
  const { outputFiles, metafile } = await build({
    ...BUNDLE,
    outdir: 'dist/chunks',
    splitting: true,
    write: false,
    sourcemap: 'inline',
    sourcesContent: false,
    external: optionalPackages,
    plugins: [launchChunk('src/main.ts'), searchIndex, swcPlugin(), optionalClassValidator, oidcProviderNames],
    alias: {
      // Node gets the CommonJS build, from which nothing unused can be dropped.
      rxjs: resolve('node_modules/rxjs/dist/esm/index.js'),
      'rxjs/operators': resolve('node_modules/rxjs/dist/esm/operators/index.js'),
    },
  });
  await mkdir('dist/chunks', { recursive: true });
  await Promise.all(outputFiles.map(writeAsScript));
  return metafile;
}

/** esbuild splits only ES modules, and Node 20 can cache the bytecode only of scripts. loader.js runs these. */
async function writeAsScript({ path, text }) {
  const { code, map } = await transform(text, {
    ...OUTPUT,
    format: 'cjs',
    supported: { 'dynamic-import': false },
    define: { 'import.meta.url': '__filename' },
    banner: '(function(require,module,__filename){"use strict";',
    footer: '})',
    // Node prints the whole line from which an uncaught error was thrown.
    lineLimit: 200,
    sourcemap: 'external',
    sourcesContent: false,
  });
  await Promise.all([writeFile(path, code), writeFile(`${path}.map`, map)]);
}

async function bundleGate() {
  const { metafile } = await build({
    ...BUNDLE,
    entryPoints: ['conformance/main.ts'],
    outfile: 'dist/conformance.js',
    sourcemap: true,
    sourcesContent: false,
    // CommonJS dependencies call require() for Node's own modules.
    banner: {
      js: "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);",
    },
  });
  return metafile;
}

for (const stale of ['chunks', 'cache', 'main.js', 'main.js.map'])
  await rm(`dist/${stale}`, { recursive: true, force: true });
await build({ ...BUNDLE, entryPoints: ['scripts/loader.js'], outfile: 'dist/main.js' });
const view = await buildView();
const packages = packagesIn(view, ...(await Promise.all([bundleServer(), bundleGate()])));
writeNotices(packages, 'dist');
writeSbom(packages, 'dist');
await writeCodeCache();
