// The default branch may be closed to every push, so it changes only by a merge.
import assert from 'node:assert/strict';
import type { Flow, FlowContext } from '../flow.js';

type ReviewThread = { id: string; notes: { body: string; resolvable?: boolean; resolved?: boolean }[] };
type WaitResult = { outcome: string; reason?: string };

const branch = 'topic';
const file_path = 'notes/grüße.txt';
const merge_request_iid = 1;

async function textAt({ inProject }: FlowContext, ref: string): Promise<string> {
  return (await inProject<{ content: string }>('repository.file_get', { file_path, ref })).content;
}

/** GitLab takes a push into a merge request in the background. Waits for that, and gives the head. */
async function settledHead({ inProject, eventually }: FlowContext): Promise<string> {
  const { commit } = await inProject<{ commit: { id: string } }>('branch.get', { branch_name: branch });
  await eventually(async () => {
    const read = await inProject<{ diff_refs?: { head_sha: string } }>('merge_request.get', {
      merge_request_iid,
      fields: ['diff_refs'],
    });
    assert.equal(read.diff_refs?.head_sha, commit.id, 'The merge request has no diff for its newest commit.');
  });
  return commit.id;
}

const project: Flow = {
  name: 'project',
  async run({ inProject, project: { path_with_namespace, id } }) {
    await inProject('project.update', { remove_source_branch_after_merge: false });
    const read = await inProject('project.get', { project_id: path_with_namespace, fields: ['*'] });
    assert.deepEqual([read.id, read.visibility, read.remove_source_branch_after_merge], [id, 'private', false]);
  },
};

const branching: Flow = {
  name: 'branch',
  async run({ inProject, project }) {
    await inProject('branch.create', { branch_name: branch, ref: project.default_branch });
    const read = await inProject('branch.get', { branch_name: branch });
    assert.deepEqual([read.name, read.default], [branch, false]);
  },
};

const files: Flow = {
  name: 'files and repository.edit',
  after: branching,
  async run(context) {
    const { inProject } = context;
    await inProject('repository.file_create', {
      branch,
      file_path,
      content: 'one\ntwo\n',
      commit_message: 'Add notes',
    });
    assert.equal(await textAt(context, branch), 'one\ntwo\n');
    const edits = [
      { file_path, old_text: 'two', new_text: 'två\nthree' },
      { file_path: 'other.txt', action: 'create', new_text: 'other\n' },
    ];
    await inProject('repository.edit', { branch, edits, commit_message: 'Edit the notes' });
    assert.equal(await textAt(context, branch), 'one\ntvå\nthree\n');
  },
};

const review: Flow = {
  name: 'merge request and review',
  after: files,
  async run(context) {
    const { inProject, project } = context;
    const branches = { source_branch: branch, target_branch: project.default_branch };
    const { iid } = await inProject('merge_request.create', { ...branches, title: 'Add notes', assignees: ['me'] });
    assert.equal(iid, merge_request_iid);
    const head_sha = await settledHead(context);
    const shown = await inProject('merge_request.review_context', { merge_request_iid });
    assert.equal(shown.head_sha, head_sha);
    assert.match(JSON.stringify(shown), /\+2\|.?två/);

    const comments = [
      { file: file_path, line: 1, body: 'Why one?' },
      { file: file_path, line: 3, body: 'In capitals.', suggestion: 'THREE' },
    ];
    await inProject('mr_review.submit', { merge_request_iid, head_sha, comments, summary: 'Two remarks.' });
  },
};

const threads: Flow = {
  name: 'suggestion and threads',
  after: review,
  async run(context) {
    const { inProject } = context;
    const unresolved = async (): Promise<ReviewThread[]> =>
      (
        await inProject<{ discussions: ReviewThread[] }>('mr_review.discussion_list', {
          merge_request_iid,
          unresolved: true,
        })
      ).discussions;
    assert.match(JSON.stringify(await unresolved()), /Why one\?/);
    await inProject('mr_review.suggestion_apply', { merge_request_iid, all: true });
    assert.equal(await textAt(context, branch), 'one\ntvå\nTHREE\n');

    await settledHead(context);
    for (const { id } of await unresolved())
      await inProject('mr_review.discussion_reply', {
        merge_request_iid,
        discussion_id: id,
        body: 'Done.',
        resolve: true,
      });
    assert.deepEqual(await unresolved(), []);
  },
};

const merging: Flow = {
  name: 'merge',
  after: review,
  async run(context) {
    const { inProject, eventually, project } = context;
    const [sha, text] = [await settledHead(context), await textAt(context, branch)];
    const waitUntil = (until: string): Promise<WaitResult> =>
      inProject<WaitResult>('merge_request.wait', { merge_request_iid, until, timeout_seconds: 60 });
    // GitLab may start to check it again between the wait and the merge, and then refuses.
    await eventually(async () => {
      const { outcome, reason } = await waitUntil('mergeable');
      if (outcome === 'merged') return;
      assert.equal(outcome, 'mergeable', `It is not mergeable: ${reason}`);
      await inProject('merge_request.merge', { merge_request_iid, sha });
    });
    assert.equal((await waitUntil('merged')).outcome, 'merged');
    await eventually(async () => assert.equal(await textAt(context, project.default_branch), text));
  },
};

export const codeFlows = [project, branching, files, review, threads, merging];
