// Bundles the two executables. A bundle starts in less than half the time of the same modules loaded one by one.
import { rm } from 'node:fs/promises';
import { build } from 'esbuild';
import { writeNotices } from './notices.js';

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

await rm('dist/chunks', { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: { main: 'src/main.ts', conformance: 'conformance/main.ts' },
  outdir: 'dist',
  chunkNames: 'chunks/[name]-[hash]',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  mainFields: ['module', 'main'],
  minifyWhitespace: true,
  minifySyntax: true,
  external: optionalNestPackages,
  // CommonJS dependencies call require() for Node's own modules.
  banner: {
    js: "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);",
  },
  metafile: true,
  logLevel: 'warning',
});
writeNotices(metafile, 'dist');
