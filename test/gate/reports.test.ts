import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { markup } from '../../conformance/report/report.js';
import { check, FAULTY, newPath } from './gate.js';

const HOSTILE = '</td><script>alert(1)</script>]]>&amp;\u001b[2J\u009b\u202e"';

test("every report tells the failure, and a server's text stays text in it", async () => {
  const [junit, html] = [newPath('junit.xml'), newPath('report.html')];
  const args = JSON.stringify({ step_ms: 1, message: HOSTILE });
  const run = await check([FAULTY, 'json-rpc-only'], 'stdio', ['--args', args, '--junit', junit, '--html', html]);
  const [xml, page] = [junit, html].map((file) => readFileSync(file, 'utf8'));

  expect(run.report).toMatchObject({ version: 1, verdict: 'Does not conform', exitCode: 1 });
  expect(run.stdout).toContain('not JSON-RPC: </td><script>alert(1)</script>]]>&amp;\\u001b[2J\\u009b\\u202e"');
  expect(xml).toMatch(/<testsuites [^>]*tests="26" failures="1" errors="0"/);
  expect(xml).toMatch(/name="json-rpc-only"><failure message="fail: not JSON-RPC: &#60;\/td&#62;/);
  expect(page).toContain('work, token &#34;gate-1&#34;');
  expect(page).not.toMatch(/<script|src=|href="[^#]/);
  for (const output of [run.stdout, xml, page]) expect(output.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
});

test('no text can end an element or an attribute, or be illegal in XML', () => {
  const anyText = fc.string({ unit: fc.integer({ min: 0, max: 0xffff }).map((code) => String.fromCharCode(code)) });
  const tricky = fc.string({ unit: fc.constantFrom(...'<>&"\'#;\0\ud800a') });
  const safe = (text: string) => !/[<>"'\p{Cc}\p{Cs}\ufffe\uffff]|&(?!#\d+;)/u.test(markup(text));
  fc.assert(fc.property(fc.oneof(anyText, tricky), safe), { seed: 1 });
});
