import fc from 'fast-check';
import { partOf } from '../../src/core/result/continuation.js';
import { MAX_RESULT_BYTES } from '../../src/core/result/size-cap.js';

const long = fc
  .tuple(fc.constantFrom('a', '😀', '"', '\u0001'), fc.nat(40_000))
  .map(([unit, count]) => unit.repeat(count));
const many = fc.tuple(fc.jsonValue({ maxDepth: 1 }), fc.nat(3000)).map(([item, count]) => Array(count).fill(item));
const leaf = fc.oneof(long, many, fc.integer());
const value = fc.oneof(leaf, fc.array(fc.record({ a: leaf, b: leaf }), { maxLength: 3 }));
const results = fc.record({ x: value, y: value, z: value });

it('fits any result to the cap, and says so whenever it cuts', () => {
  fc.assert(
    fc.property(results, (result) => {
      const { data, notes } = partOf(result, true);
      expect(Buffer.byteLength(JSON.stringify(data))).toBeLessThanOrEqual(MAX_RESULT_BYTES);
      expect(JSON.stringify(data)).not.toMatch(/\\ud83d/);
      expect(notes.length > 0).toBe(JSON.stringify(data) !== JSON.stringify(result));
    }),
    { seed: 1, numRuns: 60 },
  );
});

/** Follows every cursor in the notes, as a caller would, and puts each part where it belongs. */
function readAll(result) {
  const { data, notes } = partOf(result, true);
  const whole = { root: structuredClone(data) };
  const cursorsIn = (texts) => [...texts.join().matchAll(/continue_at: "([^"]+)"/g)].map((match) => match[1]);
  const cursors = cursorsIn(notes);
  for (const cursor of cursors) {
    const next = partOf(result, true, cursor);
    expect(Buffer.byteLength(JSON.stringify(next.data))).toBeLessThan(MAX_RESULT_BYTES + 100);
    const part: any = structuredClone(next.path.length > 0 ? next.data[next.path.join('.')] : next.data);
    const keys = ['root', ...next.path];
    const owner = keys.slice(0, -1).reduce((object, key) => object[key], whole);
    const before = owner[keys.at(-1)];
    owner[keys.at(-1)] = before.concat ? before.concat(part) : { ...before, ...part };
    cursors.push(...cursorsIn(next.notes));
  }
  return whole.root;
}

it('lets every cut be followed to the end', () => {
  const names = fc.oneof(
    fc.constantFrom('', 'a.b', 'a:1', '%', '%002e', '"', 'é'),
    fc.nat(99).map((n) => `f${n}`),
  );
  const texts = fc.nat(6000).map((count) => 'word '.repeat(count / 5));
  const wide = fc.dictionary(names, texts, { minKeys: 5, maxKeys: 70, size: 'max', noNullPrototype: true });
  fc.assert(
    fc.property(fc.oneof(results, wide, fc.record({ rows: fc.array(wide, { maxLength: 2 }) })), (result) => {
      expect(JSON.stringify(readAll(result)) === JSON.stringify(result)).toBe(true);
    }),
    { seed: 1, numRuns: 25, endOnFailure: true },
  );
});
