// What the sweep cannot tell from a declaration. If a new action fails the sweep for want of it, add it here.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { head_sha, mr } from '../review/setup.js';
import { useTempFolder } from '../support/temp-folder.js';

export const SHA = 'a1'.repeat(20);

/** The id and the iid of whatever is looked up. */
export const FOUND = 7;

const folder = useTempFolder('sweep');
mkdirSync(join(folder, 'dist'));
writeFileSync(join(folder, 'dist/app.txt'), 'hello');

export const OUTPUT_PATH = join(folder, 'saved');

/** Values for parameters that take a certain form. The first entry that matches, and has the right type, counts. */
export const BY_NAME: [RegExp, string | number][] = [
  [/^(project_id|remote_url|full_path|(\w+_)?project_path)$/, 'demo/app'],
  [/^group_(id|path)$/, 'platform'],
  [
    /^(\w+_(project|group)|namespace|parent|user|label|environment|schedule|assignee|reviewer|service_account)_id$/,
    `${FOUND}`,
  ],
  [/^(milestone_iid|parent_id)$/, FOUND],
  [/^namespace(_path)?$/, 'platform'],
  [/^(target|new)_namespace$/, 'platform'],
  [/^selective_sync_namespace_ids$/, `${FOUND}`],
  [/^csp_namespace_id$/, `${FOUND}`],
  [/^subject_digest$/, 'a1'.repeat(32)],
  [/^group_ids$/, `${FOUND}`],
  [/^protected_branch_ids$/, FOUND],
  [/^protected_branches$/, 'thing'],
  [/^forked_from_id$/, `${FOUND}`],
  [/^submodule_path$/, 'lib'],
  [/^content_base64$/, 'aGVsbG8='],
  [/^output_path$/, OUTPUT_PATH],
  [/^directory_path$/, join(folder, 'dist')],
  [/^include_pattern$/, '*.txt'],
  [/^(file|path|old_path|new_path)$/, 'app.txt'],
  [/line$/, 1],
  [/sha$|^last_commit_id$/, SHA],
  [/url$/, 'https://example.com/page'],
  [/(_at|_after|_before|^since|^until)$/, '2026-03-02T09:15:00Z'],
  [/_date$|^(after|before)$/, '2026-03-02'],
  [/access_level$/, 30],
  [/^(duration|older_than)$/, '7d'],
  [/^maximum_timeout$/, 3600],
  [/^health_status$/, 'on_track'],
  [/^crm_(contact|organization)_id$/, `${FOUND}`],
];

/** Parameters that change what an action is, and have tests of their own. */
export const LEFT_OUT = [
  'quick_actions',
  'fields',
  'page_token',
  'pagination',
  'file_path',
  'position',
  'cursor',
  'count_by',
  'max_rows',
  'last',
];

const WORK_ITEM_VALUES = {
  type: 'Epic',
  work_item_type_id: undefined,
  status: 'thing',
  discussion_id: `${FOUND}`,
  edits: undefined,
  clear: undefined,
};

/** Changes to the arguments, by action id. `undefined` leaves a parameter out. */
export const BY_ACTION: [RegExp, Record<string, unknown>][] = [
  [
    /^achievement\./,
    {
      full_path: 'platform',
      avatar_file_path: undefined,
      avatar_content_base64: undefined,
      avatar_filename: undefined,
    },
  ],
  [/^security_(attribute|scan_profile)\./, { project_ids: ['demo/app'], project_full_path: 'demo/app' }],
  [/^custom_emoji\.delete$/, { group_path: 'platform' }],
  [/^project\.target_branch_rule_delete$/, { project_id: 'demo/app' }],
  [/^merge_request\.security$/, { timeout_seconds: 1 }],
  [/upload|^package\.publish/, { filename: 'app.txt', file_name: 'app.txt' }],
  [/^project\.upload_(get|download)$/, { url: `/uploads/${'5f'.repeat(16)}/app.txt` }],
  [/^search\./, { project_id: 'demo/app', group_id: undefined }],
  [/^api\.get$/, { path: '/projects/demo%2Fapp/events', query: undefined }],
  [/^api\.query$/, { query: 'query Me { currentUser { id } }', variables: undefined }],
  [/^batch\.run$/, { action: 'project.star', params: undefined, each: [{ project_id: 'demo/app' }] }],
  [/^access\.invite_|^user\.create_\w+_(token|pat)$/, { expires_at: '2026-03-02' }],
  [/^user\.activities$/, { from: '2026-03-02' }],
  [/^user\.create_runner$/, { project_id: 'demo/app', group_id: undefined }],
  // FOUND is also the caller's own id.
  [/^user\.(ban|block|deactivate|reject|delete)$|^enterprise_user\.delete$/, { user_id: `${FOUND + 1}` }],
  [/^access\.token_/, { expires_at: '2026-03-02', expires_after: '2026-03-02', expires_before: '2026-03-02' }],
  [/^access\.token_personal_get$/, { token_id: FOUND }],
  [
    /service_account_pat|credential_list_pats/,
    { expires_at: '2026-03-02', expires_after: '2026-03-02', expires_before: '2026-03-02' },
  ],
  [/^(group\.(group_member_share|share_with_group)|project\.share_with_group)$/, { expires_at: '2026-03-02' }],
  [/^project\.(share_with_group|delete_shared_group)$/, { group_id: `${FOUND}` }],
  [/^group\.epic_get_links$/, { full_path: 'platform' }],
  [/^admin\.bulk_import_entity_list$/, { bulk_import_id: FOUND }],
  [/^admin\.secure_file_create$/, { name: 'app.txt' }],
  [/^admin\.import_cancel_github$/, { project_id: `${FOUND}` }],
  [/^search\.projects$/, { group_id: 'platform' }],
  [/^repository\.commit_create$/, { actions: [{ action: 'create', file_path: 'a.txt', content: 'a' }] }],
  [/^repository\.edit$/, { edits: [{ action: 'create', file_path: 'a.txt', new_text: 'a' }] }],
  [/^mr_review\.submit$/, { ...mr, head_sha, comments: [{ file: 'src/retry.ts', line: 7, body: 'Why?' }] }],
  [/^mr_review\.suggestion_apply$/, { suggestion_ids: [FOUND] }],
  [/^merge_request\.review_context$/, { files: ['app.txt'] }],
  [/^merge_request\.dashboard$/, { project_id: 'demo/app' }],
  [/^merge_request\.dependency_/, { blocking_merge_request_iid: FOUND }],
  [/^model_registry\./, { path: undefined }],
  [/^feature_flags\./, { strategies: [{ name: 'default', scopes: [{ environment_scope: '*' }] }] }],
  [/^release\.publish$/, { tag_name: 'v2.0.0', ref: 'main' }],
  [/^package\.publish_and_link$/, { tag_name: 'v1.0.0' }],
  [/member_(add|edit)$/, { expires_at: '2026-03-02' }],
  [/^merge_request\.create$/, { draft: false }],
  [/^issue\.update$/, { add_assignees: undefined, remove_assignees: undefined }],
  [
    /^merge_request\.update$/,
    {
      draft: false,
      add_assignees: undefined,
      remove_assignees: undefined,
      add_reviewers: undefined,
      remove_reviewers: undefined,
    },
  ],
  [/^interactive\./, { assignees: [FOUND], reviewers: [FOUND], milestone: undefined }],
  [/^(issue\.work_item|group\.epic)_(create|update|convert|discussion_\w+)$/, WORK_ITEM_VALUES],
  [
    /^issue\.work_item_(child|link)_|^group\.epic_issue_/,
    { child: undefined, adjacent: undefined, targets: undefined },
  ],
  [/^group\.epic_(?!board|get_links)/, { full_path: 'platform' }],
  [/^issue\.work_item_move$/, { to_full_path: 'demo/app' }],
  [/^issue\.work_item_saved_view_/, { namespace_path: 'platform', filters: { state: 'opened' } }],
  [/^user\.namespace_get$/, { id: 'platform' }],
];

/** Actions that check GitLab's work, and so need the stand-in's own state. */
export const NEEDS_STATE = /^(project\.upload|package\.publish\w*|release\.publish|mr_review\.submit)$/;

/** `<id> <parameter>`: the action reworks the value, so the sweep does not look for it in the request. */
export const REWORKED: RegExp[] = [
  /^runner\.update tag_list$/,
  /^user\.create_runner project_id$/,
  /^branch\.list sort$/,
  /^admin\.custom_attr_\w+ resource_type$/,
  /^mr_review\.draft_note_create note$/,
  /^template\.lint_project ref$/,
  /^user\.todo_list (project|group)_id$/,
  /\.protected_\w+ (deploy_access_levels|approval_rules)$/,
  /^group\.security_settings_update projects_to_exclude$/,
  // These travel in a multipart form.
  /^group\.group_import_file /,
  /^project\.import_from_file /,
  /^admin\.(secure_file_create name|alert_metric_image_upload url(_text)?)$/,
  /^wiki\.upload_attachment branch$/,
];

/** `<id> <parameter>`: GitLab's route takes the folders of this value as segments. */
export const KEEPS_SLASHES = /^model_registry\.\w+ filename$|^package\.\w+ file_name$| artifact_path$/;

/** Routes that take a POST and change nothing. */
export const POSTS_TO_READ = /\/dependency_firewall\/evaluate$|^\/markdown$|\/ci\/lint$/;

/** The GraphQL fields that hold a list, where no schema tells: plurals, but for these. */
export const GRAPHQL_LISTS = /(?<!s|u|Permission|Setting|Count|Stat)s$|^nodes$|^(children|added|fixed)$/;

/** Values for GraphQL fields that take a certain form, by name or as `<owner>.<name>`. */
export const GRAPHQL_VALUES: [RegExp, unknown][] = [
  [/^errors$/, []],
  [/^movedToWorkItemUrl$/, ''],
  [/^workItemTypes?\.name$/i, 'Epic'],
  [/^has(Next|Previous)Page$/, false],
  [/^fullPath$/, 'demo/app'],
  [/^reference$/, `demo/app#${FOUND}`],
  [/^(headPipeline|downstream)\.status$/, 'SUCCESS'],
  [/^iid$/, `${FOUND}`],
  [/^(count|movedWorkItemCount)$/, 1],
];

/** The GraphQL fields that are null, since an action would stop at any value. */
export const GRAPHQL_UNSET = /^lockedAt$/;

/** The model in the global ids below a GraphQL field, where it is not the field's name in the singular. */
export const GRAPHQL_MODELS: Record<string, string> = {
  workItemTypes: 'WorkItems::Type',
  parent: 'WorkItem',
  terraformState: 'Terraform::State',
  achievements: 'Achievements::Achievement',
  targetBranchRules: 'Projects::TargetBranchRule',
  iterationCadences: 'Iterations::Cadence',
  savedViews: 'WorkItems::SavedViews::SavedView',
};
