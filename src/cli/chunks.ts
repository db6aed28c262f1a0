import { createRequire } from 'node:module';
import type { Script as VmScript } from 'node:vm';

// An import of a built-in module evaluates all its lazy exports, such as fs.promises and Web Crypto.
const require = createRequire(import.meta.url);
const { hash } = require('node:crypto') as typeof import('node:crypto');
const { existsSync, mkdirSync, readFileSync, writeFileSync } = require('node:fs') as typeof import('node:fs');
const path = require('node:path') as typeof import('node:path');
const { Script } = require('node:vm') as typeof import('node:vm');

type Chunk = (require: (name: string) => unknown, module: { exports: unknown }, filename: string) => void;

/**
 * Loads the server's bundle with the bytecode that the build saved, which spares V8 parsing and compiling it.
 * Node 20 has no such cache of its own. A cache file is named after its source and its Node, so a stale one is never
 * read, and V8 itself refuses one made under other flags. Without one, the source is compiled as usual.
 */
export class Chunks {
  private readonly loaded = new Map<string, { script: VmScript; cache: string; module: { exports: unknown } }>();

  constructor(private readonly dist: string) {}

  load(name: string): unknown {
    const filename = path.join(this.dist, 'chunks', name);
    const known = this.loaded.get(filename);
    if (known) return known.module.exports;

    const source = readFileSync(filename, 'utf8');
    const cache = path.join(this.dist, 'cache', `${process.version}-${process.arch}-${hash('sha256', source)}`);
    const script = new Script(source, { filename, cachedData: existsSync(cache) ? readFileSync(cache) : undefined });
    const module = { exports: {} };
    this.loaded.set(filename, { script, cache, module });
    const chunk = script.runInThisContext() as Chunk;
    chunk((wanted) => (wanted.startsWith('./') ? this.load(wanted) : require(wanted)), module, filename);
    return module.exports;
  }

  /** Saves all that has been compiled so far. Only the build does this: a running server writes nothing. */
  saveCache(): void {
    mkdirSync(path.join(this.dist, 'cache'), { recursive: true });
    for (const { script, cache } of this.loaded.values()) writeFileSync(cache, script.createCachedData());
  }
}
