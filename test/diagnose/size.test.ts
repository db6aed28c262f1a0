import { failedJobLog } from '../../src/stand-in/runner-log.js';
import { casesOf, outputOf, WRAPPINGS } from '../job-logs/corpus.js';
import { useGitLab, useServer } from '../support/server.js';
import { tokens } from '../support/tokens.js';
import { addPipeline } from './pipelines.js';

const MiB = 2 ** 20;
const gitlab = useGitLab();
// A server that held a large log would die.
const server = useServer(gitlab, { env: { NODE_OPTIONS: '--max-old-space-size=64' } });

const diagnose = (pipeline_id = 50) => server.call('pipeline.diagnose', { project_id: 1, pipeline_id });
const tokensOf = ({ text, data }) => Math.max(tokens(text), tokens(JSON.stringify(data)));
const cases = [...casesOf('tuning'), ...casesOf('held-out')];
const bury = WRAPPINGS['after noise in the same command'];
const tests = Array.from({ length: 40 }, (_, i) => ({
  status: 'failed',
  classname: 'com.example.checkout.CartServiceTest',
  name: `adds tax to the total of basket ${i}`,
  system_output: 'java.lang.AssertionError: expected:<110> but was:<108>\n\tat org.junit.Assert.fail(Assert.java:89)',
}));

test('three failed jobs with 4 MiB logs cost at most 1,500 tokens', async () => {
  const names = ['jest-assertion', 'pytest-assert', 'maven-compile'];
  const jobs = names.map((name) => ({ name, tests, log: bury(outputOf('tuning', name), 47_000) }));
  for (const { log } of jobs) expect(log.length).toBeGreaterThan(4 * MiB);
  addPipeline(gitlab, 50, jobs);
  const result = await diagnose();
  expect(result.text).toMatch(/Received: 108[^]*assert 90 == 80[^]*cannot find symbol/);
  expect(tokensOf(result)).toBeLessThanOrEqual(1500);
});

test('so do any three neighbours in the corpus, and each cause is still there', async () => {
  for (let start = 0; start < cases.length; start += 3) {
    const three = cases.slice(start, start + 3);
    addPipeline(
      gitlab,
      50 + start,
      three.map(({ name, output }) => ({ name, tests, log: bury(output, 200) })),
    );
    const result = await diagnose(50 + start);
    expect(three.filter(({ causes }) => !causes.some((cause) => result.text.includes(cause)))).toEqual([]);
    expect(tokensOf(result)).toBeLessThanOrEqual(1500);
  }
});

test('200 failed shards do not crowd out another failure', async () => {
  const log = bury(cases[0].output, 10);
  const shards = Array.from({ length: 200 }, (_, i) => ({ name: `unit ${i + 1}/200`, log }));
  addPipeline(gitlab, 50, [...shards, { name: 'types', log: bury(outputOf('tuning', 'tsc-type'), 10) }]);
  const result = await diagnose();
  expect(result.data.failures).toMatchObject([{ job: 'unit 1/200' }, { job: 'types' }, { log: 'not read' }]);
  expect(tokensOf(result)).toBeLessThanOrEqual(1500);
});

test('200 jobs that all fail differently cost at most 3,000 tokens and 30 logs', async () => {
  const job = (i) => ({ name: `job-${i}`, tests, log: bury(cases[i % cases.length].output, 10) });
  addPipeline(
    gitlab,
    50,
    Array.from({ length: 200 }, (_, i) => job(i)),
  );
  const result = await diagnose();
  expect(result.data.summary).toBe('200 jobs failed.');
  expect(gitlab.requests.filter(({ path }) => path.endsWith('/trace'))).toHaveLength(30);
  expect(tokensOf(result)).toBeLessThanOrEqual(3000);
});

test.each([
  ['many lines', (i) => `Error: no ${i.toString(2).replace(/\d/g, (bit) => 'xy'[bit])} ${'data '.repeat(13_100)}\n`],
  ['one endless line', () => 'x'.repeat(65_536)],
])('100 MiB in %s fit a 64 MiB heap', async (_name, chunk) => {
  const [start, end] = failedJobLog({ script: '$ make\nHERE\na.c:1:1: error: no x\n' }).split('HERE');
  async function* bytes() {
    yield Buffer.from(start);
    for (let i = 0; i < 1601; i++) yield Buffer.from(chunk(i));
    yield Buffer.from(end);
  }
  addPipeline(gitlab, 50, [{ name: 'big' }]);
  gitlab.on('GET', '*/trace', () => ({ bytes: bytes() }));
  expect((await diagnose()).text).toContain('error: no x');
  expect((await server.call('job.trace', { project_id: 1, job_id: 50_000 })).text).toContain('error: no x');
});
