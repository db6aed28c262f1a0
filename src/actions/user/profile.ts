import { ActionError, fields, idOrPath, integer, rest, text } from '../../core/action/index.js';
import { userStatusView } from '../entities/user.js';
import { numericId } from '../params/lookups.js';

export const profileActions = [
  rest({
    id: 'user.current_user_status',
    tool: 'gitlab_current_user_status',
    kind: 'read',
    description: 'Get your own status message, and whether you are shown as busy.',
    keywords: 'my',
    route: 'GET /user/status',
    reach: 'open',
    params: {},
    show: userStatusView,
  }),
  rest({
    id: 'user.avatar_get',
    tool: 'gitlab_get_avatar',
    kind: 'read',
    description: 'Get the URL of the avatar for a public email address.',
    keywords: 'profile picture photo gravatar',
    route: 'GET /avatar',
    reach: 'open',
    params: { email: text().required(), size: integer('Pixels', { minimum: 1 }) },
    show: fields('avatar_url'),
  }),
  rest({
    id: 'user.namespace_exists',
    tool: 'gitlab_namespace_exists',
    topic: '',
    kind: 'read',
    description: 'Check whether a username or group path is taken, and get a free one if so.',
    keywords: 'available name',
    route: 'GET /namespaces/:id/exists',
    reach: 'instance',
    params: {
      id: text('A path, such as team or team/backend').required(),
      parent_id: idOrPath('group', 'The group to look in: id, path or URL'),
    },
    // GitLab compares only the last part, and would call any full path free.
    async prepare({ id, parent_id }, call) {
      const parts = id.split('/').filter(Boolean);
      const name = parts.pop();
      if (parts.length > 0 && parent_id) throw new ActionError('input', 'Give a full path or parent_id, not both.');
      return { id: name, parent_id: await numericId(call, 'groups', parts.join('/') || parent_id) };
    },
    show: fields('exists suggests'),
  }),
];
