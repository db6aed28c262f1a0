// Builds the two executables. A bundle starts in less than half the time of the same modules loaded one by one.
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
import { build, transform } from 'esbuild';
import { writeCodeCache } from './code-cache.js';
import { writeNotices } from './notices.js';
import { swcPlugin } from './swc.js';

const OUTPUT = { platform: 'node', target: 'node20.19', minifyWhitespace: true, minifySyntax: true };
const BUNDLE = { ...OUTPUT, bundle: true, format: 'esm', mainFields: ['module', 'main'], metafile: true };

// Nest loads these only if an application asks for them.
const optionalNestPackages = [
  '@nestjs/microservices',
  '@nestjs/websockets',
  '@nestjs/platform-express',
  '@fastify/static',
  '@fastify/view',
  '@fastify/multipart',
  'class-transformer',
];

// Nest's ValidationPipe, which the executable never uses, would keep every validator and all the world's phone numbers.
const onlyUsedValidators = {
  name: 'only-used-validators',
  setup: (esbuild) =>
    esbuild.onResolve({ filter: /^class-validator$/ }, ({ kind }) =>
      kind === 'dynamic-import' ? { external: true } : undefined,
    ),
};

// As they load, two helpers of Nest's console logger make Node load all of fetch, and its calendar data. The
// executable replaces that logger, so in those two files the globals are shadowed.
const SHADOWS = {
  'redact.util.js': 'class Headers {} class FormData {}',
  'format-log-timestamp.util.js': 'const Intl = { DateTimeFormat: class { format = (ms) => new Date(ms).toJSON() } };',
};
const lightConsoleLogger = {
  name: 'light-console-logger',
  setup: (esbuild) =>
    esbuild.onLoad({ filter: /@nestjs.common.services.utils/ }, async ({ path }) => ({
      contents: `${SHADOWS[basename(path)] ?? ''}\n${await readFile(path, 'utf8')}`,
    })),
};

/** The server, in chunks that load on demand. */
async function bundleServer() {
  const { outputFiles, metafile } = await build({
    ...BUNDLE,
    entryPoints: { main: 'src/main.ts', 'reflect-metadata': 'reflect-metadata' },
    outdir: 'dist/chunks',
    splitting: true,
    write: false,
    sourcemap: 'inline',
    sourcesContent: false,
    external: optionalNestPackages,
    plugins: [swcPlugin(), onlyUsedValidators, lightConsoleLogger],
    alias: {
      // Node gets the CommonJS build, from which nothing unused can be dropped.
      rxjs: resolve('node_modules/rxjs/dist/esm/index.js'),
      'rxjs/operators': resolve('node_modules/rxjs/dist/esm/operators/index.js'),
      '@modelcontextprotocol/server/_shims': './scripts/sdk-shims.js',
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
const [server, gate] = await Promise.all([bundleServer(), bundleGate()]);
writeNotices({ inputs: { ...server.inputs, ...gate.inputs } }, 'dist');
await writeCodeCache();
