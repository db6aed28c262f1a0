// compile.js FOLDER ENTRY…: compiles programs that are not shipped, such as the benchmark, into build/FOLDER.
import { build } from 'esbuild';
import { swcPlugin } from './swc.js';

const [folder, ...entryPoints] = process.argv.slice(2);
await build({
  entryPoints,
  outdir: `build/${folder}`,
  bundle: true,
  packages: 'external',
  platform: 'node',
  format: 'esm',
  plugins: [swcPlugin()],
  logLevel: 'warning',
});
