// Part of dist/main.js. Node's --enable-source-maps skips scripts that it did not load itself, and would read every
// map at launch. Here a chunk's map is read when a stack that runs through it is first looked at.
import { createRequire, SourceMap } from 'node:module';

const require = createRequire(import.meta.url);
const { readFileSync } = require('node:fs');
const { resolve } = require('node:path');

const maps = new Map();

/** Makes `error.stack` name the source file, line and column of each frame that lies in a chunk. */
export function mapStackTraces(dist, isChunk) {
  Error.prepareStackTrace = (error, frames) => {
    const lines = frames.flatMap((frame) => (isChunk(frame.getFileName()) ? inSource(dist, frame) : frame));
    // Node's own errors put their code in toString().
    return [error instanceof Error ? String(error) : 'Error', ...lines].join('\n    at ');
  };
}

function inSource(dist, frame) {
  const [file, line, column] = [frame.getFileName(), frame.getLineNumber(), frame.getColumnNumber()];
  if (!maps.has(file)) maps.set(file, new SourceMap(JSON.parse(readFileSync(resolve(dist, `${file}.map`), 'utf8'))));
  const { originalSource, originalLine, originalColumn } = maps.get(file).findEntry(line - 1, column - 1);
  if (!originalSource) return frame;
  // A chunk that only loads others has no source.
  if (originalSource === '<stdin>') return [];
  const place = `${resolve(dist, file, '..', originalSource)}:${originalLine + 1}:${originalColumn + 1}`;
  return String(frame).replace(`${file}:${line}:${column}`, () => place);
}
