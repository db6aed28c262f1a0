import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import fc from 'fast-check';
import { markup } from '../../conformance/report/report.js';
import { describeWith, findProgram } from '../support/programs.js';
import { check, FAULTY, newFile, newPath } from './gate.js';

const HOSTILE = '</td><script>alert(1)</script>]]>&amp;\u001b[2J\u009b\u202e"';

const [junit, html] = [newPath('junit.xml'), newPath('report.html')];
const args = JSON.stringify({ step_ms: 1, message: HOSTILE });
const run = await check([FAULTY, 'json-rpc-only'], 'stdio', ['--args', args, '--junit', junit, '--html', html]);
const [xml, page] = [junit, html].map((file) => readFileSync(file, 'utf8'));

test("every report tells the failure, and a server's text stays text in it", () => {
  expect(run.report).toMatchObject({ version: 1, verdict: 'Does not conform', exitCode: 1 });
  expect(run.stdout).toContain('not JSON-RPC: </td><script>alert(1)</script>]]>&amp;\\u001b[2J\\u009b\\u202e"');
  expect(xml).toMatch(/<testsuites [^>]*tests="26" failures="1" errors="0"/);
  expect(xml).toMatch(/name="json-rpc-only"><failure message="fail: not JSON-RPC: &#60;\/td&#62;/);
  expect(page).toContain('work, token &#34;gate-1&#34;');
  expect(page).not.toMatch(/<script|src=|href="[^#]/);
  for (const output of [run.stdout, xml, page]) expect(output.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
});

describeWith(['Chromium'], 'in a browser', () => {
  /** The report allows no script, so a page around it does the looking. */
  const LOOKER = `<iframe src="${pathToFileURL(html)}" width="1200" onload="look(this.contentWindow)"></iframe><script>
    function look({ document: report }) {
      const all = (selector) => [...report.querySelectorAll(selector)];
      const shown = () => all('section h3').filter((each) => each.offsetHeight).map((each) => each.innerText);
      const xml = new DOMParser().parseFromString(decodeURIComponent("${encodeURIComponent(xml)}"), 'text/xml');
      const seen = {
        verdict: all('h1')[0].innerText,
        scripts: all('script').length,
        note: all('section:not(.quiet) p:not(.muted)')[0].innerText,
        junit: xml.querySelector('parsererror, failure').textContent,
        dots: all('i.frame').filter((each) => each.offsetWidth).length,
        before: shown(),
      };
      all('.matrix a.pass')[0].click();
      document.body.textContent = encodeURIComponent(JSON.stringify({ ...seen, after: shown() }));
    }</script>`;

  test('the page shows the failure and the timelines, a mark opens its details, and the XML parses', async () => {
    const { stdout } = await promisify(execFile)(findProgram('Chromium')!, [
      ...['--headless', '--no-sandbox', '--disable-gpu', '--allow-file-access-from-files', '--dump-dom'],
      ...['--disable-background-networking', '--host-resolver-rules=MAP * ~NOTFOUND'],
      `--user-data-dir=${newPath('profile')}`,
      pathToFileURL(newFile('looker.html', LOOKER)).href,
    ]);
    const { before, after, dots, ...seen } = JSON.parse(decodeURIComponent(/<body>([^<]*)/.exec(stdout)![1]));
    const note = 'not JSON-RPC: </td><script>alert(1)</script>]]>&amp;\\u001b[2J\\u009b\\u202e"';
    expect(seen).toEqual({ verdict: 'Does not conform', scripts: 0, note, junit: note });
    expect(dots).toBeGreaterThanOrEqual(20);
    expect(before).toEqual([expect.stringMatching(/^✗ json-rpc-only/), 'Calls on stdio 2025-11-25']);
    expect(after).toEqual([expect.stringMatching(/^✓ token-echo/), ...before]);
  });
});

test('no text can end an element or an attribute, or be illegal in XML', () => {
  const anyText = fc.string({ unit: fc.integer({ min: 0, max: 0xffff }).map((code) => String.fromCharCode(code)) });
  const tricky = fc.string({ unit: fc.constantFrom(...'<>&"\'#;\0\ud800a') });
  const safe = (text: string) => !/[<>"'\p{Cc}\p{Cs}\ufffe\uffff]|&(?!#\d+;)/u.test(markup(text));
  fc.assert(fc.property(fc.oneof(anyText, tricky), safe), { seed: 1 });
});
