// Builds nestjs-gitlab-mcp/gate. Like the executable it is one bundle, so an application installs none of its packages.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { build } from 'esbuild';
import ts from 'typescript';

const [ESM, CJS] = ['dist/gate', 'dist/cjs/gate'];

function write(file, text) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}

/** Declares this module, and those that its declarations import. */
function declare(name) {
  const source = readFileSync(`conformance/${name}.ts`, 'utf8');
  const { outputText, diagnostics } = ts.transpileDeclaration(source, { reportDiagnostics: true });
  if (diagnostics[0])
    throw new Error(`${name}.ts: ${ts.flattenDiagnosticMessageText(diagnostics[0].messageText, '\n')}`);
  for (const folder of [ESM, CJS]) write(`${folder}/${name}.d.ts`, outputText);
  for (const { fileName } of ts.preProcessFile(outputText).importedFiles) {
    if (fileName.startsWith('.')) declare(join(dirname(name), fileName.replace(/\.js$/, '')));
    else if (!fileName.startsWith('node:'))
      throw new Error(`The gate's types need ${fileName}, which applications lack.`);
  }
}

await build({
  entryPoints: ['conformance/index.ts'],
  outfile: `${CJS}/index.js`,
  bundle: true,
  format: 'cjs',
  platform: 'node',
  target: 'node20.19',
  mainFields: ['module', 'main'],
  minifyWhitespace: true,
  lineLimit: 200,
  logLevel: 'warning',
});
// ES modules get the same code, so that there is one GateFailure.
const names = Object.keys(createRequire(import.meta.url)(resolve(CJS, 'index.js')));
write(`${ESM}/index.js`, `import gate from '../cjs/gate/index.js';\n\nexport const { ${names.join(', ')} } = gate;\n`);
declare('index');
