import { readFileSync } from 'node:fs';
import { useEmbedded } from '../support/embedded.js';
import { useGitLab } from '../support/server.js';
import { JOBS } from './jobs.js';
import { lookAt } from './look.js';
import { measure } from './measure.js';

const gitlab = useGitLab({ demo: true });
const server = useEmbedded(gitlab);

/** The job's row in the docs, which are the one place for these figures. */
function stated(name: string) {
  const rows = readFileSync('docs/performance.md', 'utf8').split('## Calls and tokens')[1].split('\n');
  const cells = rows
    .map((row) =>
      row
        .replace(/[`,]/g, '')
        .split('|')
        .map((cell) => cell.trim()),
    )
    .find((row) => row[1] === name);
  const [calls, written, read] = cells!.slice(2, 5).map(Number);
  return { calls, written, read };
}

test.each(JOBS)('$name ends right, in the calls and tokens that the docs state', async (job) => {
  const { answer, ...cost } = await measure(job, server);
  if (process.env.JOB_FIGURES) process.stdout.write(`${job.name}: ${JSON.stringify(cost)}\n`);
  await job.check(lookAt(gitlab), answer);
  const { calls, written, read } = stated(job.name);
  expect(cost.calls).toBe(calls);
  expect(calls).toBeLessThanOrEqual(3);
  // Dates and the port change the count a little.
  expect(cost.written).toBeLessThanOrEqual(written * 1.1);
  expect(cost.read).toBeLessThanOrEqual(read * 1.1);
});

test.each(JOBS.slice(0, 4))('the check of $name fails while the job is not done', (job) =>
  expect(job.check(lookAt(gitlab), undefined)).rejects.toThrow(),
);
