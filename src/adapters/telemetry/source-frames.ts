import { existsSync, readFileSync } from 'node:fs';
import { SourceMap, type SourceMapPayload } from 'node:module';
import { join } from 'node:path';

/** How a stack names a place in the bundle. */
const PLACE_IN_CHUNK = /\bchunks[\\/]([\w.-]+\.js):(\d+):(\d+)/g;
/** In the bundle, `import.meta.url` is the path of a chunk. */
const CHUNKS = join(import.meta.url, '..');

const maps = new Map<string, SourceMap>();

/**
 * Makes each frame in the bundle name its source file, line and column. Node's --enable-source-maps skips scripts that
 * it did not load itself. A map takes up to 22 MiB, so this is only for a stack that is reported, and not for
 * `Error.prepareStackTrace`: Node's streams read the stack whenever a client hangs up.
 */
export function withSourceFrames(text: string): string {
  return text.replace(PLACE_IN_CHUNK, (place, chunk: string, line: string, column: string) => {
    const entry = mapOf(chunk)?.findEntry(Number(line) - 1, Number(column) - 1);
    // A chunk that only loads others has no source.
    if (!entry || !('originalSource' in entry) || !entry.originalSource || entry.originalSource === '<stdin>')
      return place;
    return `${join(CHUNKS, entry.originalSource)}:${entry.originalLine + 1}:${entry.originalColumn + 1}`;
  });
}

function mapOf(chunk: string): SourceMap | undefined {
  const file = join(CHUNKS, `${chunk}.map`);
  if (!maps.has(chunk) && existsSync(file))
    maps.set(chunk, new SourceMap(JSON.parse(readFileSync(file, 'utf8')) as SourceMapPayload));
  return maps.get(chunk);
}
