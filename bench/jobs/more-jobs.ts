// The jobs beyond the demo's everyday ones, with this server's route and the check that both servers must pass.
import assert from 'node:assert/strict';
import { resolve } from 'node:path';
import { type Job, project_id } from '../../test/jobs/jobs.js';
import { BUILDS, LONG_FILE, PROPOSAL } from './inputs.js';

export const causeIn = (log: string): string | undefined => /Error: connect \w+ [\w.:]+/.exec(log)?.[0];

const diagnosis: Job = {
  name: 'Diagnose a failed pipeline',
  ask: 'Why did the pipeline of platform/shop!3 fail?',
  async run({ read }) {
    type Diagnosis = { failures: { job: string; excerpt: string }[] };
    const { failures } = await read<Diagnosis>('pipeline.diagnose', { project_id, merge_request_iid: 3 });
    return failures.map(({ job, excerpt }) => [job, causeIn(excerpt)]);
  },
  check: (_look, answer) =>
    Promise.resolve(assert.deepEqual(answer, [['e2e', 'Error: connect ETIMEDOUT payments.example.com:443']])),
};

export const REVIEW = {
  isFault: (line: string): boolean => line.includes('console.log('),
  comment: 'This looks left over from debugging. Please remove it.',
  summary: 'The rules read well. Four lines of debugging output should go before this is merged.',
};

const review: Job = {
  name: 'Review a merge request',
  ask: `Review platform/shop!${PROPOSAL.iid}: comment on each line that should not be merged, and sum up.`,
  async run({ read, write }) {
    type Context = { head_sha: string; files: { file: string; diff: string }[] };
    const place = { project_id, merge_request_iid: PROPOSAL.iid };
    const { head_sha, files } = await read<Context>('merge_request.review_context', place);
    const comments = files.flatMap(({ file, diff }) =>
      diff
        .split('\n')
        .filter(REVIEW.isFault)
        .map((line) => ({ file, line: parseInt(line), body: REVIEW.comment })),
    );
    await write('mr_review.submit', { ...place, head_sha, comments, summary: REVIEW.summary });
  },
  async check(look) {
    type Note = { body: string; position?: { new_path: string; new_line: number } };
    const notes = await look<Note[]>(`/merge_requests/${PROPOSAL.iid}/notes`);
    const faults = Object.entries(PROPOSAL.files).flatMap(([path, text]) =>
      text.split('\n').flatMap((line, index) => (REVIEW.isFault(line) ? `${path}:${index + 1} ${REVIEW.comment}` : [])),
    );
    assert.deepEqual(
      notes.map(({ body, position: at }) => (at ? `${at.new_path}:${at.new_line} ${body}` : body)).sort(),
      [...faults, REVIEW.summary].sort(),
    );
  },
};

export const TAG = 'v2.4.0';
export const notesFor = (titles: string[]): string => titles.map((title) => `- ${title}`).join('\n');

const release: Job = {
  name: 'Publish a release with 4 files',
  ask: `Release main of platform/shop as ${TAG}, with notes, and with ${BUILDS.names.join(', ')} from ./${BUILDS.folder}.`,
  async run({ read, write }) {
    type Titled = { title: string };
    type Notes = { groups: { merge_requests: Titled[] }[]; loose_commits: Titled[] };
    const { groups, loose_commits } = await read<Notes>('release.notes', { project_id });
    const changes = [...groups.flatMap(({ merge_requests }) => merge_requests), ...loose_commits];
    await write('release.publish', {
      ...{ project_id, tag_name: TAG, ref: 'main', directory_path: resolve(BUILDS.folder) },
      description: notesFor(changes.map(({ title }) => title)),
    });
  },
  async check(look) {
    type Release = { description: string; commit: { id: string }; assets: { links: { name: string }[] } };
    const { description, commit, assets } = await look<Release>(`/releases/${TAG}`);
    const [head] = await look<{ id: string }[]>('/repository/commits');
    assert.equal(commit.id, head?.id);
    assert.equal(description.split('\n').length, 5);
    for (const words of ['gift cards', 'Round tax', 'case in search', 'payment failed', 'README'])
      assert.ok(description.includes(words), words);
    const names = assets.links.map(({ name }) => name);
    assert.deepEqual(names.filter((name) => name !== 'SHA256SUMS').sort(), BUILDS.names.toSorted());
  },
};

export const TYPO = { old_text: 'recieve', new_text: 'receive' };

const edit: Job = {
  name: 'Edit one word of 2,000 lines',
  ask: `On main of platform/shop, correct "${TYPO.old_text}" in ${LONG_FILE.path}.`,
  async run({ write }) {
    const edits = [{ file_path: LONG_FILE.path, ...TYPO }];
    await write('repository.edit', { project_id, branch: 'main', commit_message: 'Fix a typo', edits });
  },
  async check(look) {
    const { content } = await look<{ content: string }>(
      `/repository/files/${encodeURIComponent(LONG_FILE.path)}?ref=main`,
    );
    assert.ok(
      atob(content) === LONG_FILE.text.replace(TYPO.old_text, TYPO.new_text),
      'The file is not as it should be',
    );
  },
};

/** The peer has no tool for packages, its raw REST tool sends only JSON, and GraphQL has no such mutation. */
const publishPackage: Job = {
  name: 'Publish 4 files as a package',
  ask: `Put the files in ./${BUILDS.folder} into the package registry of platform/shop, as shop-cli 2.4.0.`,
  async run({ write }) {
    const version = { package_name: 'shop-cli', package_version: '2.4.0' };
    await write('package.publish_directory', { project_id, ...version, directory_path: resolve(BUILDS.folder) });
  },
  async check(look) {
    const [made] = await look<{ id: number }[]>('/packages?package_name=shop-cli');
    const files = await look<{ file_name: string; size: number }[]>(`/packages/${made?.id}/package_files`);
    assert.deepEqual(
      files.map(({ file_name, size }) => [file_name, size]).sort(),
      BUILDS.names.map((name) => [name, BUILDS.bytes]).sort(),
    );
  },
};

export const MORE_JOBS = [diagnosis, review, release, edit, publishPackage];
