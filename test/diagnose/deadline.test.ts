import { useInProcess } from '../support/in-process.js';
import { useGitLab } from '../support/server.js';

const gitlab = useGitLab();
const server = useInProcess(gitlab);

const diagnose = (options?) => server.call('pipeline.diagnose', { project_id: 1, pipeline_id: 41560 }, options);

/** Lets time jump to the next deadline, and returns the seconds that passed. */
function runOut() {
  const start = server.clock.now();
  server.clock.tick();
  return (server.clock.now() - start) / 1000;
}

test('a log that stalls is given up at 50 s, and the rest is returned', async () => {
  const log = gitlab.hold('GET', '/projects/1/jobs/9012/trace', { afterBytes: 10 });
  let seconds;
  const onFrame = ({ message }) => message === 'Read 3 of 4 logs' && (seconds = runOut());
  const { text } = await diagnose({ onFrame });
  expect(seconds).toBe(50);
  expect(text).toContain('Could not read the log of job 9012: GitLab did not answer in time');
  expect(text).toContain('TS2322');
  await log.aborted;
});

test('a downstream pipeline that stalls leaves half the time for the logs', async () => {
  const child = gitlab.hold('GET', '/projects/1/pipelines/41561');
  const call = diagnose();
  await child.arrived;
  expect(runOut()).toBe(25);
  expect((await call).text).toMatch(/Received: 108[^]*41561 of project 1: not read/);
});

test("without the pipeline's own jobs it fails, and does not say that none failed", async () => {
  const jobs = gitlab.hold('GET', '/projects/1/pipelines/41560/jobs');
  const call = diagnose();
  await jobs.arrived;
  runOut();
  expect(await call).toMatchObject({ isError: true, text: expect.stringContaining('did not answer in time') });
});
