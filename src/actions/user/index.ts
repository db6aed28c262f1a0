import { withoutTopic } from '../../core/action/index.js';
import { avatarUpload } from '../families/avatars.js';
import { activityActions } from './activity.js';
import { administrationActions } from './administration.js';
import { emailActions } from './emails.js';
import { eventActions } from './events.js';
import { keyActions } from './keys.js';
import { moderationActions } from './moderation.js';
import { namespaceActions } from './namespaces.js';
import { notificationActions } from './notifications.js';
import { profileActions } from './profile.js';
import { createRunner } from './runners.js';
import { serviceAccountActions } from './service-accounts.js';
import { todoActions } from './todos.js';
import { userTokenActions } from './tokens.js';
import { userActions } from './users.js';

export default [
  ...userActions,
  ...withoutTopic([...eventActions, ...namespaceActions, ...todoActions]),
  ...activityActions,
  ...administrationActions,
  ...moderationActions,
  ...profileActions,
  ...withoutTopic([...emailActions, ...keyActions, ...notificationActions]),
  ...withoutTopic([createRunner, ...serviceAccountActions, ...userTokenActions]),
  avatarUpload({
    id: 'user.upload_avatar',
    tool: 'gitlab_upload_user_avatar',
    needs: { version: '17.0' },
    whose: 'your own',
    route: 'PUT /user/avatar',
    params: {},
  }),
];
