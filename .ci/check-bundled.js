// Checks that the SBOM lists every package in the executables, and that `npm audit --omit=dev` covers each.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';

const readJson = (file) => JSON.parse(readFileSync(file, 'utf8'));
const listed = readJson('dist/sbom.cdx.json').components;

// The source maps say where each piece of code came from. The first folder counts: some packages bundle others.
const maps = readdirSync('dist/chunks').filter((file) => file.endsWith('.map'));
const folders = ['dist/conformance.js.map', ...maps.map((file) => `dist/chunks/${file}`)]
  .flatMap((file) => readJson(file).sources)
  .flatMap((source) => /node_modules\/(?:@[^/]+\/)?[^/]+(?:\/node_modules\/(?:@[^/]+\/)?[^/.]+)*/.exec(source) ?? []);
const manifests = [...new Set(folders)].map((folder) => `${folder}/package.json`);
// The SDK's own maps also name folders of its repository.
const found = manifests.filter(existsSync).map(readJson);
assert.ok(found.some(({ name }) => name === 'fastify'));

// An audit that omits development packages goes by this flag in the lock.
const audited = Object.entries(readJson('package-lock.json').packages)
  .filter(([, { dev }]) => !dev)
  .map(([folder, { version }]) => ({ name: folder.split('node_modules/').at(-1), version }));

const release = ({ name, version }) => `${name}@${version}`;
const missing = (wanted, present) => wanted.map(release).filter((each) => !present.map(release).includes(each));
assert.deepEqual(missing(found, listed), [], 'These are bundled, and not in dist/sbom.cdx.json.');
assert.deepEqual(missing(listed, audited), [], 'No audit sees these. Name them in executables/package.json.');
console.log(`The executables bundle ${listed.length} packages. The SBOM lists them, and an audit covers them.`);
