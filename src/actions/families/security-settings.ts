// Secret push protection, which rejects a push that holds a secret.
import {
  type Action,
  flag,
  idOrPath,
  inGroup,
  inProject,
  type JsonObject,
  list,
  rest,
} from '../../core/action/index.js';
import { numericId } from '../params/lookups.js';

const needs = { tier: 'Ultimate', role: 'Maintainer' } as const;

const enabled = flag()
  .required()
  .confirming((isOn) => !isOn && 'let pushes that hold secrets through');

const keywords = 'enable disable block leaked credentials detection pre-receive';

const explain = { 401: () => 'Here GitLab also answers so where your role is too low, or it lacks GitLab Ultimate.' };

/** Before 17.11 the setting had another name. */
function withPresentName(settings: JsonObject | undefined): unknown {
  if (!settings) return settings;
  const { pre_receive_secret_detection_enabled: isOn, ...others } = settings;
  return { secret_push_protection_enabled: isOn, ...others };
}

export const projectSecuritySettings: Action[] = [
  rest({
    id: 'project.security_settings_get',
    tool: 'gitlab_get_project_security_settings',
    kind: 'read',
    needs: { tier: needs.tier },
    description: "Get a project's security settings, such as secret push protection and continuous scanning.",
    keywords: 'secret push protection enabled',
    route: 'GET /projects/:project_id/security_settings',
    params: inProject,
    explain,
    reshape: withPresentName,
  }),
  rest({
    id: 'project.security_settings_update',
    tool: 'gitlab_update_project_secret_push_protection',
    kind: 'write',
    needs,
    description: 'Turn secret push protection on or off in a project.',
    keywords,
    route: 'PUT /projects/:project_id/security_settings',
    params: { ...inProject, secret_push_protection_enabled: enabled },
    prepare: async ({ secret_push_protection_enabled: isOn }, call) =>
      (await call.gitlabHas({ version: '17.11' }))
        ? {}
        : { secret_push_protection_enabled: undefined, pre_receive_secret_detection_enabled: isOn },
    explain,
    reshape: withPresentName,
  }),
];

export const groupSecuritySettings: Action = rest({
  id: 'group.security_settings_update',
  tool: 'gitlab_update_group_secret_push_protection',
  kind: 'write',
  needs: { ...needs, version: '17.7' },
  uses: ['project.security_settings_update'],
  description: "Turn secret push protection on or off in all of a group's projects.",
  keywords,
  route: 'PUT /groups/:group_id/security_settings',
  params: {
    ...inGroup,
    secret_push_protection_enabled: enabled,
    projects_to_exclude: list(
      idOrPath('project', 'Id or path').resolving((project, { call }) => numericId(call, 'projects', project)),
      'These keep their setting',
    ),
  },
  explain,
  // GitLab's reply only repeats the request.
  reshape: () => ({
    status: 'scheduled',
    message: 'GitLab changes the projects in the background. Check one with project.security_settings_get.',
  }),
});
