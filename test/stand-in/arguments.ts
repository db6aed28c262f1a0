// What a user of the demo would pass to a read.
import { shaOf } from '../../src/stand-in/git.js';

const BY_NAME = {
  ...{ project_id: 'platform/shop', group_id: 'platform', user_id: 3, id: 'platform', remote_url: 'platform/shop' },
  ...{ issue_iid: 1, issue_id: 3101, issue_link_id: 1002, merge_request_iid: 8, version_id: 1 },
  ...{ note_id: 3402, discussion_id: shaOf('3402'), label_id: 'bug', milestone: 'Sprint 14', slug: 'Releasing' },
  ...{ pipeline_id: 52013, job_id: 520062, schedule_id: 3501, artifact_path: 'coverage/summary.txt', job: 'unit' },
  ...{ branch_name: 'main', ref_name: 'main', tag_name: 'v2.3.0', sha: 'main', commit_sha: 'main' },
  ...{ from: 'v2.3.0', to: 'main', refs: ['main', 'cents'], file_path: 'src/tax.ts', query: 'cart', search: 'cart' },
  ...{ version: '2.4.0', text: 'Hello', content: 'a: { script: b }', template_type: 'issues' },
  ...{ environment_id: 'production', deployment_id: 3807, key: 'LOG_LEVEL', hook_id: 3812, freeze_period_id: 3813 },
};

const BY_ACTION: [RegExp, object][] = [
  [/^issue\./, { note_id: 3201, discussion_id: shaOf('3201') }],
  [/^group\./, { milestone: 'Shop 3.0', query: 'tools' }],
  [/^project\.member_get/, { user_id: 6 }],
  [/^project\.list_user/, { user_id: 'demo' }],
  [/^user\.namespace_search/, { query: 'platform' }],
  [/^search\.projects/, { query: 'shop' }],
  [/^search\.(users)/, { query: 'dev' }],
  [/^search\.(commits|wiki)/, { query: 'release' }],
  [/^search\.milestones/, { query: 'sprint' }],
  [/^tag\.get_protected/, { tag_name: 'v*' }],
  [/blob$/, { sha: 'd9fb7187c00fe69e7dba93d1ebc9671b7b283b96' }],
  [/^pipeline\.wait/, { pipeline_id: 52006 }],
];

/** The required parameters, and a project for a search. */
export function demoArguments({ id, params, exactlyOne = [], atLeastOne = [] }: any) {
  const values = Object.assign({}, BY_NAME, ...BY_ACTION.filter(([ids]) => ids.test(id)).map(([, more]) => more));
  const needed = [...exactlyOne, ...atLeastOne].map((names) => names.find((name) => name in values));
  const names = Object.keys(params).filter((name) => params[name].spec.required || needed.includes(name));
  return Object.fromEntries(names.map((name) => [name, values[name] ?? 1]));
}
