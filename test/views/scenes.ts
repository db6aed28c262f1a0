// States of the stand-in that the tests and the screenshots share.
import type { StandIn } from '../../src/stand-in/index.js';

/** Stops the clock of the demo's timed pipeline, and returns what moves it on. */
export function holdTime({ state }: StandIn, secondsAgo = 0) {
  state.heldTime = Date.now() - secondsAgo * 1000;
  return (seconds: number) => void (state.heldTime! += seconds * 1000);
}

/** Adds pipeline 70000 to demo/app. Its jobs stay as they are given. */
export function addPipeline({ state }: StandIn, status: string, jobs: object[], about: object = {}) {
  const [app] = state.projects;
  app.pipelines.push({ id: 70000, ref: 'main', statuses: [status], ...about });
  const defaults = { pipeline_id: 70000, stage: 'test', name: 'job', statuses: ['success'] };
  app.jobs.push(...jobs.map((job, index) => ({ ...defaults, id: 700000 + index, ...job })));
  return { view: 'pipeline', project_id: 'demo/app', pipeline_id: 70000 };
}

/** A running pipeline in which two shards of the tests have failed. */
export function manyJobs(count: number) {
  const shards = (stage: string, name: string, length: number, statusAt: (index: number) => string) =>
    Array.from({ length }, (_, index) => ({
      ...{ stage, name: `${name} ${index + 1}/${length}`, statuses: [statusAt(index)] },
      created_at: new Date(Date.now() - 300_000 + index * 1000).toISOString(),
      duration: 60 + ((index * 37) % 200),
    }));
  const tests = count - 50;
  const testStatus = (index: number) =>
    index === 17 || index === 88
      ? 'failed'
      : index < tests - 30
        ? 'success'
        : index < tests - 12
          ? 'running'
          : 'pending';
  return [
    ...shards('build', 'compile', 6, () => 'success'),
    ...shards('test', 'rspec', tests, testStatus),
    ...shards('end-to-end', 'browser', 44, () => 'created'),
  ];
}
