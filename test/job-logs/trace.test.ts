import { useGitLab, useServer } from '../support/server.js';

const gitlab = useGitLab();
const server = useServer(gitlab);

const serve = (lines) => gitlab.on('GET', '/projects/1/jobs/9003/trace', { text: lines.join('\n') });
const trace = (params = {}) => server.call('job.trace', { project_id: 1, job_id: 9003, ...params });
const count = (length, line = (n) => `\x1b[32mline ${n}\x1b[0m`) => Array.from({ length }, (_, i) => line(i + 1));

/** Follows the result's own advice to the end. */
async function readAll(params) {
  const lines = [];
  for (let start_line = 1; start_line;) {
    const { data } = await trace({ ...params, start_line });
    expect(data.warnings).toBeUndefined();
    lines.push(...data.trace.split('\n'));
    start_line = Number(/start_line: (\d+)/.exec(data.next_steps ?? '')?.[1]);
  }
  return lines;
}

test('gives the cleaned tail, and says how to read more', async () => {
  serve(count(500));
  const { data, text } = await trace();
  expect(data).toMatchObject({ total_lines: 500, truncated: true });
  expect(data.trace.split('\n')).toEqual(count(500, (n) => `${n}: line ${n}`).slice(-100));
  expect(text).toContain('start_line: 301');
});

test('a tail that is too large loses its start, not its end', async () => {
  serve(count(100, (n) => `${'"é'.repeat(1500)} ${n}`));
  const { data } = await trace();
  expect(data.trace).toMatch(/ 100$/);
  expect(data.warnings).toBeUndefined();
});

test('pages give each line once, whether the count or the size ends them', async () => {
  const lines = count(300, (n) => `${'😀'.repeat(n % 100 < 20 ? 900 : 1)} ${n}`);
  serve(lines);
  expect(await readAll({ lines: 50 })).toEqual(lines.map((line, i) => `${i + 1}: ${line}`));
});

test('a search is plain text in any case, with context', async () => {
  serve(['a', 'b', 'Boom (a+)+$', 'c', 'd', 'aaaaaaaa']);
  const { data } = await trace({ search: 'boom (A+)+$', context: 1 });
  expect(data).toMatchObject({ matches: 1, truncated: false, trace: '2: b\n3: Boom (a+)+$\n4: c' });
});

test('a search goes on to every match', async () => {
  serve(count(200, (n) => (n % 7 ? 'fine' : 'boom')));
  const found = (await readAll({ search: 'boom', lines: 12 })).filter((line) => line.endsWith('boom'));
  expect(found).toEqual(count(28, (n) => `${n * 7}: boom`));
});

test('a search cannot find a masked secret', async () => {
  serve(['DEPLOY_TOKEN=hunter2hunter2']);
  expect((await trace({ search: 'hunter' })).data.matches).toBe(0);
});

test('characters that are split between chunks stay whole', async () => {
  async function* bytes() {
    for (const byte of Buffer.from('é😀\n')) yield Buffer.of(byte);
  }
  gitlab.on('GET', '/projects/1/jobs/9003/trace', { bytes: bytes() });
  expect((await trace()).data.trace).toBe('1: é😀');
});

test('says when there is no such line, no log or no job', async () => {
  expect((await trace({ start_line: 9999 })).text).toContain('past the end');
  expect((await trace({ job_id: 9004 })).text).toMatch(/no log.*manual/);
  expect(await trace({ job_id: 1 })).toMatchObject({ isError: true, text: expect.stringContaining('404') });
});

test('a log that is cut off is an error, not a wrong tail', async () => {
  gitlab.on('GET', '/projects/1/jobs/9003/trace', { text: count(500).join('\n'), cutAfter: 100 });
  expect((await trace()).isError).toBe(true);
});
