import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import fc from 'fast-check';
import { markup } from '../../conformance/report/escape.js';
import { describeWith, findProgram } from '../support/programs.js';
import { FAULTY, gate, newFile, newPath } from './gate.js';

const HOSTILE = '</td><script>alert(1)</script>]]>&amp;\u001b[2J\u009b\u202e"';

const [junit, html] = [newPath('junit.xml'), newPath('report.html')];
const args = JSON.stringify({ message: HOSTILE });
const run = await gate([
  'check',
  '--tool',
  'work',
  '--args',
  args,
  '--junit',
  junit,
  '--html',
  html,
  '--',
  process.execPath,
  FAULTY,
  'json-rpc-only',
]);
const [xml, page] = [junit, html].map((file) => readFileSync(file, 'utf8'));

test("every report tells the failure, and a server's text stays text in it", () => {
  expect(run.report).toMatchObject({ version: 1, verdict: 'Does not conform', exitCode: 1 });
  expect(run.stdout).toContain('not JSON-RPC: </td><script>alert(1)</script>]]>&amp;\\u001b[2J\\u009b\\u202e"');
  expect(xml).toMatch(/<testsuites [^>]*tests="32" failures="1" errors="0"/);
  expect(xml).toMatch(
    /classname="work on stdio 2025-11-25" name="json-rpc-only"><failure message="fail: not JSON-RPC: &#60;\/td&#62;/,
  );
  expect(page).toContain('work, token &#34;gate-1&#34;');
  expect(page).not.toMatch(
    /<script|src=|href="(?!#|https:\/\/(modelcontextprotocol\.io|github\.com\/modelcontextprotocol)\/)/,
  );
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
        note: all('.note')[0].innerText,
        subject: all('header .muted')[0].innerText.split(' · ')[1],
        junit: xml.querySelector('parsererror, failure').textContent,
        dots: all('.failure .lane i.frame').filter((each) => each.offsetWidth && each.getBoundingClientRect().bottom < 600).length,
        before: shown(),
      };
      all('.matrix a.pass')[0].click();
      document.body.textContent = encodeURIComponent(JSON.stringify({ ...seen, target: all(':target h3')[0].innerText }));
    }</script>`;

  test('the page opens on the failure with its calls in view, a mark leads to its calls, and the XML parses', async () => {
    const { stdout } = await promisify(execFile)(findProgram('Chromium')!, [
      ...['--headless', '--no-sandbox', '--disable-gpu', '--allow-file-access-from-files', '--dump-dom'],
      ...['--disable-background-networking', '--host-resolver-rules=MAP * ~NOTFOUND'],
      `--user-data-dir=${newPath('profile')}`,
      pathToFileURL(newFile('looker.html', LOOKER)).href,
    ]);
    const { before, target, dots, ...seen } = JSON.parse(decodeURIComponent(/<body>([^<]*)/.exec(stdout)![1]));
    const note = 'not JSON-RPC: </td><script>alert(1)</script>]]>&amp;\\u001b[2J\\u009b\\u202e"';
    expect(seen).toEqual({
      verdict: 'Does not conform',
      scripts: 0,
      subject: 'work',
      note,
      junit: expect.stringContaining(`${note}\nprotocol MUST: `),
    });
    expect(dots).toBeGreaterThanOrEqual(20);
    expect(before).toEqual([expect.stringMatching(/^✗ json-rpc-only/), 'work on stdio 2025-11-25']);
    expect(target).toBe('work on stdio 2025-11-25');
  });
});

test('no text can end an element or an attribute, or be illegal in XML', () => {
  const anyText = fc.string({ unit: fc.integer({ min: 0, max: 0xffff }).map((code) => String.fromCharCode(code)) });
  const tricky = fc.string({ unit: fc.constantFrom(...'<>&"\'#;\0\ud800a') });
  const safe = (text: string) => !/[<>"'\p{Cc}\p{Cs}\ufffe\uffff]|&(?!#\d+;)/u.test(markup(text));
  fc.assert(fc.property(fc.oneof(anyText, tricky), safe), { seed: 1 });
});
