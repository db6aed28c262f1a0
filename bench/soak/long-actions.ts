// Every action that takes several requests or moves a file, with what it needs in order to succeed.
import { hash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { JsonObject } from '../../src/core/common/json.js';
import type { State } from '../../src/stand-in/index.js';
import { KiB } from './run.js';
import type { Rig } from './server.js';

export interface LongAction {
  readonly action: string;
  readonly params: JsonObject;
  readonly answers?: JsonObject;
  readonly prepare?: (state: State) => void;
  /** The same call again finishes what a failed one left. */
  readonly resumes?: boolean;
}

export const CONTENT = Buffer.alloc(70 * KiB, 'Not the same in any two chunks. 0123456789');
export const PACKAGE = { project_id: 1, package_name: 'tool', package_version: '1.0.0' };
export const sha256 = (bytes: Buffer): string => hash('sha256', bytes);

const MERGE_REQUEST = { project_id: 2, merge_request_iid: 1 };

/** Puts a package file on the stand-in, whose bytes are those of `file`. */
export function storePackageFile(state: State, file: string, content: Buffer): void {
  const stored = {
    id: 51,
    filename: 'stored.bin',
    size: content.length,
    sha256: sha256(content),
    file,
    created_at: '',
  };
  state.projects[0]!.packages.push({ id: 50, name: 'stored', version: '1.0.0', status: 'default', files: [stored] });
}

export const STORED = { ...PACKAGE, package_name: 'stored', file_name: 'stored.bin' };

/** Writes the files to upload into the rig's folder `in`. Downloads go to `out`. */
export function longActions({ folder, gitlab }: Rig): LongAction[] {
  const directory_path = join(folder, 'in');
  const file_path = join(directory_path, 'a.bin');
  const output_path = join(folder, 'out', 'saved.bin');
  mkdirSync(directory_path);
  for (const name of ['a.bin', 'b.bin', 'c.bin']) writeFileSync(join(directory_path, name), CONTENT);
  const queued = ({ settings }: State): void => void (settings.transfer = 'queued');
  const wizard = (name: string, answers: JsonObject, params: JsonObject = { project_id: 1 }): LongAction => ({
    action: `interactive.${name}_create`,
    params,
    answers,
  });
  const comments = [
    { file: 'src/limits.ts', line: -30, body: 'This is still used.' },
    { file: 'src/retry.ts', line: 6, body: 'Why three?' },
  ];
  const head_sha = gitlab.state.projects[1]!.mergeRequests[0]!.sha;

  return [
    { action: 'project.upload', params: { project_id: 1, file_path } },
    { action: 'package.publish', params: { ...PACKAGE, file_path } },
    { action: 'package.publish_and_link', params: { ...PACKAGE, file_path, tag_name: 'v1.0.0' } },
    { action: 'package.publish_directory', params: { ...PACKAGE, directory_path } },
    {
      action: 'package.download',
      params: { ...STORED, output_path },
      prepare: (state) => storePackageFile(state, file_path, CONTENT),
    },
    {
      action: 'repository.file_get',
      params: { project_id: 2, file_path: 'src/retry.ts', ref: head_sha, output_path },
    },
    { action: 'pipeline.wait', params: { project_id: 1, pipeline_id: 41557 } },
    { action: 'job.wait', params: { project_id: 1, job_id: 9001 } },
    { action: 'merge_request.wait', params: MERGE_REQUEST },
    { action: 'project.transfer', params: { project_id: 1, namespace: 'archive' }, prepare: queued },
    { action: 'group.transfer', params: { group_id: 21, parent_id: 22 }, prepare: queued },
    wizard('issue', { title: 'A fault' }),
    wizard('mr', { source_branch: 'develop', target_branch: 'main', title: 'A change' }),
    wizard('release', { tag_name: 'v1.1.0' }),
    wizard('project', { name: 'fresh', visibility: 'private' }, {}),
    { action: 'job.trace', params: { project_id: 1, job_id: 9003 } },
    { action: 'pipeline.diagnose', params: { project_id: 1, pipeline_id: 41560 } },
    { action: 'merge_request.review_context', params: MERGE_REQUEST },
    {
      action: 'mr_review.submit',
      params: { ...MERGE_REQUEST, head_sha, comments, summary: 'Two things.', approve: true },
      resumes: true,
    },
    {
      action: 'release.publish',
      params: { project_id: 1, tag_name: 'v2.0.0', ref: 'main', directory_path },
      resumes: true,
    },
  ];
}
