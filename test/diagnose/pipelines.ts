// Builds pipelines in the stand-in.
import { failedJobLog } from '../../src/stand-in/runner-log.js';

export const logOf = (error: string) => failedJobLog({ script: `$ make\n${error}\n` });

/** Jobs have failed unless they say otherwise. Their ids count from `id` × 1000. */
export function addPipeline(gitlab, id, jobs, { project = 1, status = 'failed', ...more } = {}) {
  const owner = gitlab.state.projects.find((each) => each.id === project);
  owner.pipelines.push({ id, ref: 'main', statuses: [status], ...more });
  for (const [index, { status = 'failed', ...job }] of jobs.entries())
    owner.jobs.push({ id: id * 1000 + index, stage: 'test', pipeline_id: id, statuses: [status], ...job });
}

export const trigger = (id, more = {}, project_id = 1) => ({
  name: `to-${id}`,
  downstream: { id, project_id },
  ...more,
});
