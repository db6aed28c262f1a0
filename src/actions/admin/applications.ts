// The instance's OAuth applications.
import { fields, flag, list, rest, text } from '../../core/action/index.js';
import { returnsOnce } from '../families/credentials.js';
import { withLostReplyAdvice } from '../families/token-rotation.js';
import { requiredId } from '../params/id.js';
import { ADMINISTRATOR as needs } from '../params/needs.js';

const id = requiredId.described('Its id, not its application_id');
const applicationView = fields('id application_id application_name callback_url confidential');

const returnsSecret = { ...returnsOnce('secret'), show: [...applicationView, 'secret'] };

export const applicationActions = [
  rest({
    id: 'admin.application_list',
    tool: 'gitlab_list_applications',
    kind: 'read',
    needs,
    description: "List the instance's OAuth applications, without their secrets.",
    keywords: 'oidc client apps',
    route: 'GET /applications',
    params: {},
    list: 'applications',
    paging: 'none',
    show: applicationView,
  }),
  rest({
    id: 'admin.application_create',
    tool: 'gitlab_create_application',
    kind: 'write',
    needs,
    description: 'Register an instance-wide OAuth application. Only this shows its secret.',
    keywords: 'new oidc client app sign in with',
    route: 'POST /applications',
    params: {
      name: text().required().granting('create an OAuth application with a secret'),
      redirect_uri: text('Several go on separate lines').required(),
      scopes: list(text(), 'Such as api, read_user, openid')
        .required()
        .encoded((scopes) => scopes.join(' '))
        .repliedAs(null)
        .confirming((scopes) => `let it ask users for the scopes ${scopes.join(', ')}`),
      confidential: flag('Default true; false for an app that cannot keep a secret'),
    },
    ...returnsSecret,
  }),
  withLostReplyAdvice(
    rest({
      id: 'admin.application_renew_secret',
      tool: 'gitlab_renew_application_secret',
      kind: 'destructive',
      needs: { ...needs, version: '16.11' },
      description: "Renew an OAuth application's secret: the old one stops working, and only this shows the new one.",
      keywords: 'rotate regenerate client leaked',
      route: 'POST /applications/:id/renew-secret',
      params: { id: id.granting(`end that application's secret at once, and show a new one`) },
      ...returnsSecret,
    }),
    'The old secret may be gone: renew it again to get a value.',
  ),
  rest({
    id: 'admin.application_delete',
    tool: 'gitlab_delete_application',
    kind: 'destructive',
    needs,
    description: 'Delete an OAuth application. All who signed in through it lose that access.',
    keywords: 'remove client app',
    route: 'DELETE /applications/:id',
    params: { id },
  }),
];
