// The stand-in GitLab with the benchmark's inputs. Prints its address and token.
import { rm } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { startStandIn } from '../../src/stand-in/index.js';
import { failedJobLog } from '../../src/stand-in/runner-log.js';
import { mergeRequest, review } from '../../src/stand-in/seeded-review.js';
import { DISTANT, PER_SCALE, SCALES } from '../inputs.js';

const gitlab = await startStandIn();
const project = gitlab.state.projects[0]!;
const times = <Item>(length: number, make: (index: number) => Item): Item[] =>
  Array.from({ length }, (_, index) => make(index));

// A form with 100 MiB in it is a little over GitLab's default limit.
gitlab.state.settings.maxAttachmentBytes *= 2;

gitlab.on('PUT', `*/packages/generic/${DISTANT.package}/*`, () => sleep(DISTANT.latencyMs));
// Frees the disk between rounds.
gitlab.on('DELETE', '/packages', async () => {
  for (const { file } of project.packages.splice(0).flatMap(({ files }) => files)) if (file) await rm(file);
  return { status: 204 };
});

for (const scale of SCALES) {
  project.pipelines.push({ id: scale, ref: 'main', statuses: ['failed'] });
  const noise = times(PER_SCALE.logLines, (line) => `compiling module ${line} of the application, with no warnings\n`);
  const jobs = times(PER_SCALE.failedJobs * scale, (index) => ({
    ...{ id: scale * 100 + index, name: `build-${index}`, stage: 'build', pipeline_id: scale, statuses: ['failed'] },
    log: failedJobLog({ script: `$ make\n${noise.join('')}main.c:1:1: error: unknown type name\n` }),
  }));
  project.jobs.push(...jobs);

  const files = times(PER_SCALE.changedFiles * scale, (index) => ({
    new_path: `src/file-${index}.ts`,
    lines: times(40, (line) => `${line % 4 === 0 ? '+' : ' '}export const value${line} = ${index};`),
  }));
  project.mergeRequests.push({ ...mergeRequest(), iid: scale, project_id: 1, changes_count: `${files.length}` });
  project.reviews[scale] = { ...review(), files, discussions: [] };
}

console.log(JSON.stringify({ url: gitlab.url, token: gitlab.token }));
