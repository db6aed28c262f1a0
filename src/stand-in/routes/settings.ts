/** Plain lists in the settings of a project or group: protected refs, variables, webhooks and deploy freezes. */
import { collection } from '../collection.js';
import { mentions } from '../filters.js';
import type { Json } from '../json.js';
import { HOLDERS, projectOf, rowsOf } from '../lookup.js';
import { given, type RouteCall, text } from '../route.js';
import { pathMatcher } from '../script.js';

const ROLES: Record<string, string> = { 0: 'No one', 30: 'Developers + Maintainers', 40: 'Maintainers', 60: 'Admins' };

const levels = (call: RouteCall, name: string): Json => {
  const level = text(call, name) ?? '40';
  const rule = { id: ++call.state.lastId, access_level: Number(level), access_level_description: ROLES[level] };
  return { [`${name}s`]: [rule] };
};

export const isProtected = (call: RouteCall, kind: 'branches' | 'tags', ref: string): boolean =>
  rowsOf(call.state, projectOf(call), `protected_${kind}`).some(({ name }) => pathMatcher(String(name)).test(ref));

const BRANCH_RULE = 'allow_force_push code_owner_approval_required';
const VARIABLE = 'protected masked raw variable_type environment_scope description';
const HOOK = `name description token enable_ssl_verification push_events push_events_branch_filter issues_events
  confidential_issues_events merge_requests_events tag_push_events note_events confidential_note_events job_events
  pipeline_events wiki_page_events deployment_events releases_events`;

export const settings = [
  ...collection({
    at: '/projects/:id/protected_branches',
    owner: projectOf,
    keys: ['name'],
    unique: ['name', 409, 'Protected branch already exists'],
    filters: { search: mentions('name') },
    create: `name* push_access_level merge_access_level ${BRANCH_RULE}`,
    update: BRANCH_RULE,
    updateBy: 'PATCH',
    remove: '',
    defaults: (call) => ({
      ...{ allow_force_push: false, code_owner_approval_required: false },
      ...{ ...levels(call, 'push_access_level'), ...levels(call, 'merge_access_level') },
    }),
    changes: (call) => given(call, `name ${BRANCH_RULE}`),
  }),

  ...collection({
    at: '/projects/:id/protected_tags',
    owner: projectOf,
    keys: ['name'],
    unique: ['name', 422, ['Name has already been taken']],
    create: 'name* create_access_level',
    remove: '',
    changes: (call) => ({ ...given(call, 'name'), ...levels(call, 'create_access_level') }),
  }),

  ...HOLDERS.flatMap(([at, owner]) =>
    collection({
      at: `${at}/variables`,
      owner,
      noun: 'Variable',
      keys: ['key'],
      unique: ['key', 400, { key: ['has already been taken'] }],
      create: `key* value* ${VARIABLE}`,
      update: `value ${VARIABLE}`,
      remove: '',
      show: (_call, row) => ({
        ...{ variable_type: 'env_var', protected: false, masked: false, environment_scope: '*' },
        ...{ ...row, id: undefined },
      }),
    }),
  ),

  ...collection({
    at: '/projects/:id/hooks',
    owner: projectOf,
    create: `url* ${HOOK}`,
    update: `url ${HOOK}`,
    remove: '',
    show: (_call, row) => ({ push_events: true, enable_ssl_verification: true, ...row, token: undefined }),
  }),

  ...collection({
    at: '/projects/:id/freeze_periods',
    owner: projectOf,
    create: 'freeze_start* freeze_end* cron_timezone',
    update: 'freeze_start freeze_end cron_timezone',
    remove: '',
  }),
];
