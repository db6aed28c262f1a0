import { fields, rest, text } from '../../core/action/index.js';
import { requiredId } from '../params/id.js';
import { ADMINISTRATOR as needs } from '../params/needs.js';

// No tier is declared: this is how a Free instance gets one.
const explain = { 404: () => 'The Community Edition has no licenses.' };
const licenseView = fields('id plan starts_at expires_at expired user_limit active_users overage licensee');

export const licenseActions = [
  rest({
    id: 'admin.license_get',
    tool: 'gitlab_get_license',
    kind: 'read',
    needs,
    description: "Get the instance's GitLab license: its plan, expiry, and seats used.",
    keywords: 'subscription tier licence expires seats plan users',
    route: 'GET /license',
    params: {},
    explain,
    reshape: (license) => license ?? { message: 'This instance has no license, so it has the Free tier.' },
    show: licenseView,
  }),
  rest({
    id: 'admin.license_add',
    tool: 'gitlab_add_license',
    kind: 'write',
    needs,
    description: 'Add a GitLab license to the instance, from its key.',
    keywords: 'upload install activate renew subscription licence',
    route: 'POST /license',
    params: { license: text("The license file's text; not an activation code").secret().required() },
    explain,
    show: licenseView,
  }),
  rest({
    id: 'admin.license_delete',
    tool: 'gitlab_delete_license',
    kind: 'destructive',
    needs,
    description: 'Delete a GitLab license from the instance. Without one, paid features stop.',
    keywords: 'remove subscription licence',
    route: 'DELETE /license/:id',
    params: { id: requiredId },
  }),
];
