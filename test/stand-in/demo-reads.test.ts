import { actions } from '../support/actions.js';
import { useEmbedded } from '../support/embedded.js';
import { useGitLab } from '../support/server.js';
import { demoArguments } from './arguments.js';

const gitlab = useGitLab({ demo: true });
const server = useEmbedded(gitlab);

const EVERYDAY_READS = {
  branch: 'list get list_protected get_protected',
  ci_variable: 'list get group_list',
  discover_project: 'resolve',
  environment: 'list get deployment_list deployment_get deployment_merge_requests freeze_list freeze_get',
  group: `list search get transfer_locations projects subgroups issues release_list group_label_list
    group_label_get group_milestone_list group_milestone_get group_milestone_issues
    group_milestone_merge_requests members group_member_get group_member_get_inherited`,
  issue: `list list_group list_all statistics_get_project statistics_get_group statistics_get get
    get_by_id link_list link_get mrs_closing mrs_related note_list note_get discussion_list
    discussion_get participants time_stats_get emoji_issue_list emoji_issue_note_list
    event_issue_label_list event_issue_milestone_list event_issue_state_list`,
  job: `wait trace list list_bridges list_project get download_single_artifact
    download_single_artifact_by_ref`,
  merge_request: `list list_group list_global get approval_config commits pipelines issues_closed
    related_issues reviewers participants time_stats emoji_mr_list emoji_mr_note_list
    event_mr_label_list event_mr_milestone_list event_mr_state_list`,
  mr_review: `changes_get raw_diffs diff_versions_list diff_version_get note_list note_get discussion_list
    discussion_get draft_note_list`,
  package: 'list',
  pipeline: `wait list get latest variables test_report test_report_summary schedule_list schedule_get
    schedule_list_triggered_pipelines`,
  project: `get list list_user_projects list_forks list_users languages hook_list hook_get label_list
    label_get milestone_list milestone_get milestone_issues milestone_merge_requests members
    member_get member_inherited`,
  release: 'list get get_latest link_list',
  repository: `tree contributors file_get file_raw blob raw_blob file_metadata file_raw_metadata file_blame
    commit_list file_history commit_get commit_refs commit_merge_requests merge_base commit_diff
    compare commit_comments commit_discussion_list commit_statuses`,
  search: 'code commits issues merge_requests milestones notes projects snippets users wiki',
  tag: 'list get list_protected get_protected',
  user: `me current get list get_status event_list_contributions event_list_project namespace_list
    namespace_search namespace_get todo_list`,
  wiki: 'list get',
};

test.each(Object.entries(EVERYDAY_READS))('the everyday reads of %s answer', async (domain, names) => {
  const failures: string[] = [];
  for (const name of names.split(/\s+/)) {
    const action = actions.find(({ id }) => id === `${domain}.${name}`)!;
    const { isError, text } = await server.call(action.id, demoArguments(action));
    if (isError) failures.push(`${action.id}: ${text}`);
  }
  expect(failures).toEqual([]);
});

test.each([
  ['a read', 'package.registry_list_project', { project_id: 30 }],
  ['a write', 'pipeline.trigger_create', { project_id: 30, description: 'Nightly' }],
  ['a parameter', 'merge_request.list', { project_id: 30, environment: 'production' }],
  ['GraphQL', 'group.epic_list', { full_path: 'platform' }],
])('%s that the demo lacks names the demo as the reason', async (_what, action, params) => {
  const { isError, text } = await server.call(action, params, { confirm: true });
  expect([isError, text]).toEqual([
    true,
    expect.stringMatching(/a limit of --demo, not of this server or of GitLab\.$/),
  ]);
  expect(text).not.toMatch(/404|may have succeeded/);
});

test('an object that does not exist is still a 404', async () => {
  const { text } = await server.call('issue.get', { project_id: 'platform/shop', issue_iid: 999 });
  expect(text).toContain('404');
  expect(text).not.toContain('demo');
});
