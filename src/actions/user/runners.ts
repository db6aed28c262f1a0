import { ActionError, idOrPath, rest } from '../../core/action/index.js';
import { newRunnerView } from '../entities/runner.js';
import { returnsToken } from '../families/credentials.js';
import { numericId } from '../params/lookups.js';
import { runnerSettings, runnerType } from '../params/runner.js';

export const createRunner = rest({
  ...returnsToken,
  id: 'user.create_runner',
  tool: 'gitlab_create_user_runner',
  kind: 'write',
  description: 'Create a CI runner for a project, a group or the instance, and get the token that sets it up.',
  keywords: 'new add register self-hosted',
  route: 'POST /user/runners',
  params: {
    runner_type: runnerType.required().granting('create a runner with a token of its own'),
    project_id: idOrPath('project', 'For project_type: id, path or URL'),
    group_id: idOrPath('group', 'For group_type: id, path or URL'),
    ...runnerSettings,
  },
  atMostOne: [['project_id', 'group_id']],
  async prepare({ runner_type, project_id, group_id }, call) {
    // GitLab ignores an id that does not go with the type, and would make a runner for everyone.
    const implied = project_id ? 'project_type' : group_id ? 'group_type' : 'instance_type';
    if (runner_type !== implied) {
      const rule = 'project_type needs project_id, group_type needs group_id, and instance_type takes neither';
      throw new ActionError('input', `runner_type is ${runner_type}, but ${rule}.`);
    }
    return {
      project_id: await numericId(call, 'projects', project_id),
      group_id: await numericId(call, 'groups', group_id),
    };
  },
  explain: { 403: () => "It takes a project's Maintainer, a group's Owner, or for the instance an administrator." },
  show: newRunnerView,
});
