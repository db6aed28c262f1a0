import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Flow, Skip } from '../flow.js';

const PIPELINE_SECONDS = 300;
const NOT_TAKEN = ['created', 'pending', 'waiting_for_resource'];

const release: Flow = {
  name: 'release, upload and download',
  async run({ inProject, project, folder }) {
    const [directory_path, output_path] = [join(folder, 'assets'), join(folder, 'downloaded.bin')];
    const [tag_name, file_name, bytes] = ['v1.0.0', 'app.bin', randomBytes(300_000)];
    await mkdir(directory_path);
    await writeFile(join(directory_path, file_name), bytes);
    const published = await inProject('release.publish', { tag_name, ref: project.default_branch, directory_path });
    const { links } = await inProject<{ links: { name: string }[] }>('release.link_list', { tag_name });
    assert.deepEqual(links.map(({ name }) => name).sort(), ['SHA256SUMS', file_name]);

    const { package_name, package_version } = published;
    await inProject('package.download', { package_name, package_version, file_name, output_path });
    assert(bytes.equals(await readFile(output_path)), 'The download differs from the upload.');
  },
};

const pipeline: Flow = {
  name: 'pipeline wait',
  async run({ inProject, eventually, project }) {
    const { runners } = await inProject<{ runners: unknown[] }>('runner.list_project', {
      status: 'online',
      paused: false,
    });
    if (runners.length === 0) throw new Skip('the project has no runner online');

    const commit = { branch: 'ci', start_branch: project.default_branch, commit_message: 'Add a job' };
    await inProject('repository.file_create', {
      ...commit,
      file_path: '.gitlab-ci.yml',
      content: 'hello:\n  script: echo hello\n',
    });
    const pipeline_id = await eventually(async () => {
      const { pipelines } = await inProject<{ pipelines: { id: number }[] }>('pipeline.list', { ref: commit.branch });
      assert(pipelines[0], 'The push started no pipeline.');
      return pipelines[0].id;
    });
    const { final_status } = await inProject<{ final_status: string }>('pipeline.wait', {
      pipeline_id,
      timeout_seconds: PIPELINE_SECONDS,
    });
    if (final_status === 'success') return;

    // A project that is only scheduled for deletion would keep it running.
    await inProject('pipeline.cancel', { pipeline_id });
    if (NOT_TAKEN.includes(final_status)) throw new Skip(`no runner took the job in ${PIPELINE_SECONDS} s`);
    assert.fail(`The pipeline is ${final_status}.`);
  },
};

export const deliveryFlows = [release, pipeline];
