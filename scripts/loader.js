#!/usr/bin/env node
// Becomes dist/main.js. It loads the server's bundle with the bytecode that the build saved, which spares V8 parsing
// and compiling it: Node 20 has no such cache of its own. A cache file is named after its source and its Node, so a
// stale one is never read, and V8 itself refuses one made under other flags. Without one, the source is compiled.
import { createRequire } from 'node:module';

// An import of a built-in module evaluates all its lazy exports, such as fs.promises and Web Crypto.
const require = createRequire(import.meta.url);
const { hash } = require('node:crypto');
const { existsSync, mkdirSync, readFileSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { Script } = require('node:vm');

const DIST = import.meta.dirname;
const CACHE = join(DIST, 'cache');
const loaded = new Map();

function load(name) {
  // Bytecode keeps the name that it was built under, so the name holds nothing of the builder's folders.
  const filename = join('chunks', name);
  if (loaded.has(filename)) return loaded.get(filename).module.exports;

  // As bytes: Node reads a text in small pieces, and would encode it again for the hash.
  const source = readFileSync(join(DIST, filename));
  const cache = join(CACHE, `${process.version}-${process.arch}-${hash('sha256', source)}`);
  const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
  const script = new Script(source.toString(), { filename, cachedData });
  const module = { exports: {} };
  loaded.set(filename, { script, cache, module });
  script.runInThisContext()(link, module, join(DIST, filename));
  return module.exports;
}

/** A chunk's `require`. launch-chunk.js says which chunks are deferred. */
function link(wanted) {
  if (wanted.startsWith('./deferred-')) return new Proxy({}, { get: (_, name) => load(wanted)[name] });
  return wanted.startsWith('./') ? load(wanted) : require(wanted);
}

/** Saves all that has been compiled so far. Only the build does this: a running server writes nothing. */
export function saveCache() {
  mkdirSync(CACHE, { recursive: true });
  for (const { script, cache } of loaded.values()) writeFileSync(cache, script.createCachedData());
}

load('main.js');
