/** Issues and merge requests, which have most fields in common. */
import type { Json } from '../json.js';
import { projectOf, shaOf, showUser, webUrl } from '../lookup.js';
import { type RouteCall, created, flag, now, oneOf, refuse, route, text } from '../route.js';

function commonFields(call: RouteCall, iid: number, page: string): Json {
  const title = text(call, 'title')?.trim() || refuse(400, { title: ["can't be blank"] });
  const labels = [(call.params.labels ?? []) as string | string[]].flat().join(',').split(',');
  return {
    id: ++call.state.lastId,
    iid,
    project_id: projectOf(call).id,
    title,
    description: text(call, 'description') ?? null,
    state: 'opened',
    labels: labels.map((label) => label.trim()).filter(Boolean),
    author: showUser(call),
    assignees: [],
    milestone: null,
    user_notes_count: 0,
    created_at: now(),
    updated_at: now(),
    web_url: webUrl(call, `${page}/${iid}`),
  };
}

const COMMON = 'title* description labels assignee_id assignee_ids milestone_id';
const ISSUE = `${COMMON} confidential due_date issue_type weight created_at epic_id discussion_locked`;
const MERGE_REQUEST = `${COMMON} source_branch* target_branch* target_project_id reviewer_ids remove_source_branch
  squash allow_collaboration`;

export const issues = [
  route('POST /projects/:id/issues', ISSUE, (call) => {
    const { issues } = projectOf(call);
    const issue = {
      ...commonFields(call, issues.length + 1, 'issues'),
      confidential: flag(call, 'confidential'),
      due_date: text(call, 'due_date') ?? null,
      issue_type: oneOf(call, 'issue_type', ['issue', 'incident', 'test_case', 'task']) ?? 'issue',
    };
    issues.push(issue);
    return created(issue);
  }),

  route('POST /projects/:id/merge_requests', MERGE_REQUEST, (call) => {
    const { mergeRequests, branches } = projectOf(call);
    const [source_branch, target_branch] = ['source_branch', 'target_branch'].map((name) => {
      const branch = branches.find((each) => each === text(call, name));
      return branch ?? refuse(400, { [name]: ['does not exist'] });
    }) as [string, string];
    if (source_branch === target_branch) refuse(422, ["You can't use same project/branch for source and target"]);
    const open = mergeRequests.find((mr) => mr.source_branch === source_branch && mr.target_branch === target_branch);
    if (open) refuse(409, [`Another open merge request already exists for this source branch: !${Number(open.iid)}`]);
    const mergeRequest = {
      ...commonFields(call, mergeRequests.length + 1, 'merge_requests'),
      source_branch,
      target_branch,
      sha: shaOf(source_branch),
      draft: /^draft:/i.test(text(call, 'title') ?? ''),
      reviewers: [],
      squash: flag(call, 'squash'),
      force_remove_source_branch: flag(call, 'remove_source_branch'),
      detailed_merge_status: 'preparing',
      diff_refs: null,
      changes_count: null,
    };
    mergeRequests.push(mergeRequest);
    return created(mergeRequest);
  }),
];
