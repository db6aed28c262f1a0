// gitlab.js [SCALE]: the stand-in GitLab with the benchmark's inputs, and a team of that scale. Prints its address and token.
import { rm } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { startStandIn } from '../../src/stand-in/index.js';
import { DISTANT, sizesAt } from '../inputs.js';
import { addTeam } from './team.js';

const gitlab = await startStandIn();
const project = gitlab.state.projects[0]!;

// A form with 100 MiB in it is a little over GitLab's default limit.
gitlab.state.settings.maxAttachmentBytes *= 2;

gitlab.on('PUT', `*/packages/generic/${DISTANT.package}/*`, () => sleep(DISTANT.latencyMs));
// Frees the disk between rounds.
gitlab.on('DELETE', '/packages', async () => {
  for (const { file } of project.packages.splice(0).flatMap(({ files }) => files)) if (file) await rm(file);
  return { status: 204 };
});

if (process.argv[2]) addTeam(gitlab, sizesAt(Number(process.argv[2])));

console.log(JSON.stringify({ url: gitlab.url, token: gitlab.token }));
