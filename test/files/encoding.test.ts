import { buffer } from 'node:stream/consumers';
import fc from 'fast-check';
import { decodeBase64 } from '../../src/actions/transfer/base64.js';
import { memorySource } from '../../src/actions/transfer/source.js';
import { multipartUpload } from '../../src/actions/transfer/upload.js';

const SEEDED = { seed: 1, numRuns: 100 };

it('base64 gives the same bytes however it was written down', () => {
  fc.assert(
    fc.property(fc.uint8Array({ maxLength: 300, size: 'max' }), (array) => {
      const bytes = Buffer.from(array);
      const plain = bytes.toString('base64');
      const wrapped = [/.{76}/g, /.{7}/g].map((line) => plain.replace(line, '$&\r\n  '));
      const folded = plain.replace(/.{64}/g, '$& ');
      for (const text of [
        plain,
        bytes.toString('base64url'),
        ...wrapped,
        folded,
        ` data:image/png;base64,${plain}\n`,
      ]) {
        expect(decodeBase64(text, 'content')).toEqual(bytes);
      }
    }),
    SEEDED,
  );
});

it.each(['hello world', 'this is a test', '{"a":1}', 'aGk=aGk=', 'aGVsb', 'aGVsbG8...', 'é', '=', 'aGk==='])(
  '%j is not base64',
  (text) => expect(() => decodeBase64(text, 'content')).toThrow('content is not valid base64'),
);

it('a form has its stated length, and any name or value stays in its place', async () => {
  const anyText = fc.string({ unit: fc.constantFrom('"', '\\', '\r\n', '--', ';', '=', 'é', '🦊', 'a'), minLength: 1 });
  await fc.assert(
    fc.asyncProperty(anyText, anyText, fc.uint8Array(), async (name, value, content) => {
      const upload = multipartUpload(memorySource(name, content), { 'params[name]': value, absent: undefined });
      const body = await buffer(upload.open());
      const form = await new Response(body, { headers: { 'content-type': upload.contentType } }).formData();
      expect([body.length, [...form.keys()]]).toEqual([upload.length, ['params[name]', 'file']]);
      expect(form.get('params[name]')).toBe(value);
      expect([...new Uint8Array(await (form.get('file') as File).arrayBuffer())]).toEqual([...content]);
    }),
    SEEDED,
  );
});
