// Adds the search index to the ES modules that `nest build` wrote to dist, and turns them into CommonJS, in dist/cjs.
import { cpSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { Catalog } from '../dist/core/action/catalog.js';
import { DOMAINS } from '../dist/domains.js';
import { indexData } from '../dist/search/index-data.js';
import { outlinesOf } from '../dist/search/outlines.js';
import { PATTERNS } from '../dist/search/rewriting.js';
import { stemmed } from '../dist/search/words.js';
import { manifestIn, packagesIn, writeNotices } from './bundled-packages.js';
import { prebuiltModule } from './search/prebuilt.js';
import { buildView } from './view.js';

const ENTRIES = ['index', 'testing'];

writeFileSync(
  'dist/search/prebuilt.js',
  await prebuiltModule({ Catalog, DOMAINS, indexData, outlinesOf, PATTERNS, stemmed }),
);
rmSync('dist/cjs', { recursive: true, force: true });

// A CommonJS application's jest can neither require() an ES module nor import() anything. So the packages that come
// only as ES modules are bundled in, and import() becomes require().
const { dependencies, peerDependencies } = manifestIn('.');
const requirable = Object.keys(dependencies).filter((name) => {
  const { type, exports = {} } = manifestIn(`node_modules/${name}`);
  return type !== 'module' || JSON.stringify(exports).includes('"require"');
});
const COMMON_JS = {
  bundle: true,
  format: 'cjs',
  platform: 'node',
  target: 'node20.19',
  supported: { 'dynamic-import': false },
  keepNames: true,
  external: [...requirable, ...Object.keys(peerDependencies)],
  metafile: true,
  logLevel: 'warning',
};

// Only OAuth needs these. In files of their own, no other application has to parse them.
const APART = ['oidc-provider', 'openid-client'];
const apart = await build({
  ...COMMON_JS,
  entryPoints: APART.map((name) => ({ in: name, out: name })),
  outdir: 'dist/cjs',
});
const keepApart = {
  name: 'keep-apart',
  setup: (esbuild) =>
    esbuild.onResolve({ filter: new RegExp(`^(${APART.join('|')})$`) }, ({ path }) => ({
      path: `./${path}.js`,
      external: true,
    })),
};

const { metafile } = await build({
  ...COMMON_JS,
  // One bundle, since both entries must see the same classes.
  stdin: {
    contents: ENTRIES.map((name) => `export * as ${name} from './${name}.js';`).join(''),
    resolveDir: 'dist',
  },
  outfile: 'dist/cjs/library.js',
  plugins: [keepApart],
});
// The view is only text to these bundles, so its packages come from its own.
writeNotices(packagesIn(metafile, apart.metafile, await buildView()), 'dist/cjs');
writeFileSync('dist/cjs/package.json', '{ "type": "commonjs" }\n');
for (const name of ENTRIES) writeFileSync(`dist/cjs/${name}.js`, `module.exports = require('./library.js').${name};\n`);
const declarations = readdirSync('dist', { recursive: true }).filter((file) => file.endsWith('.d.ts'));
for (const file of declarations) cpSync(`dist/${file}`, `dist/cjs/${file}`);

// An import that only a devDependency satisfies would work here, and fail in every application.
const ownImports = Object.entries(metafile.inputs).filter(([file]) => file.startsWith('dist/'));
for (const [file, { imports }] of ownImports) {
  for (const { path, original = path } of imports) {
    const name = /^(?!\.|node:|<)(@[^/]+\/)?[^/]+/.exec(original)?.[0];
    if (name && !(name in dependencies) && !(name in peerDependencies))
      throw new Error(`${file} imports ${name}, which is neither a dependency nor a peer.`);
  }
}
