import { type Action, type Call, isObject, type JsonObject, type Params, rest } from '../../core/action/index.js';
import { type Container, GROUP, PROJECT } from '../families/containers.js';
import { reauthentication, safeguard, selectiveRemovals } from '../params/approval-settings.js';

const common = {
  allow_author_approval: safeguard('author', true),
  allow_committer_approval: safeguard('committer', true),
  allow_overrides_approver_list_per_mr: safeguard('override', true).sentAs(
    'allow_overrides_to_approver_list_per_merge_request',
  ),
  retain_approvals_on_push: safeguard('push', true),
  require_reauthentication_to_approve: reauthentication,
};

function settingsOf({ noun, route, params, managerRole: role }: Container, settings: Params): Action[] {
  const needs = { tier: 'Premium', role } as const;
  return [
    rest({
      id: `merge_request.approval_settings_${noun}_get`,
      tool: `gitlab_get_${noun}_mr_approval_settings`,
      kind: 'read',
      needs,
      description: `Get a ${noun}'s merge request approval settings, each with whether it is locked and where it is inherited from.`,
      keywords: 'author committer self approve',
      route: `GET ${route}/merge_request_approval_setting`,
      params,
    }),
    rest({
      id: `merge_request.approval_settings_${noun}_update`,
      tool: `gitlab_update_${noun}_mr_approval_settings`,
      kind: 'write',
      uses: noun === 'project' ? ['project.approval_config_change'] : [],
      needs,
      description: `Change a ${noun}'s merge request approval settings: whether authors and committers may approve, and whether approvals outlast a push.`,
      keywords: 'prevent self approve reset',
      route: `PUT ${route}/merge_request_approval_setting`,
      params: { ...params, ...settings },
      atLeastOne: [Object.keys(settings)],
      reshape(reply: JsonObject | undefined, input: JsonObject, call) {
        for (const [name, { spec }] of Object.entries(settings))
          noteOverruled(call, name, input[name], reply?.[spec.sendAs ?? name]);
        return reply;
      },
    }),
  ];
}

/** GitLab stores a setting that is locked from above, and goes on using the other value. */
function noteOverruled(call: Call, name: string, asked: unknown, setting: unknown): void {
  if (asked === undefined || !isObject(setting) || Boolean(setting.value) === asked) return;
  const source = typeof setting.inherited_from === 'string' ? `: it is locked by the ${setting.inherited_from}` : '';
  call.note(`${name} is still ${!asked}${source}.`);
}

export default [
  ...settingsOf(PROJECT, { ...common, selective_code_owner_removals: selectiveRemovals }),
  ...settingsOf(GROUP, common),
];
