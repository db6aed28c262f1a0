import { type Call, type JsonObject, rest, text } from '../../core/action/index.js';
import { serviceAccountView } from '../entities/service-account.js';
import { userParam } from '../params/lookups.js';
import { requireFreeSince } from '../params/needs.js';
import { sorting } from '../params/sorting.js';

const role = 'administrator';

/** A new address may wait in `unconfirmed_email`. */
const email = text().repliedAs(null);

async function requireTier(_input: object, call: Call): Promise<JsonObject> {
  await requireFreeSince(call, '18.10', 'A service account');
  return {};
}

export const serviceAccountActions = [
  rest({
    id: 'user.list_service_accounts',
    tool: 'gitlab_list_service_accounts',
    kind: 'read',
    description: 'List the service accounts of the whole instance.',
    keywords: 'bots',
    needs: { role, version: '17.1' },
    route: 'GET /service_accounts',
    params: sorting('id', 'username'),
    prepare: requireTier,
    list: 'service_accounts',
    show: serviceAccountView,
  }),
  rest({
    id: 'user.create_service_account',
    tool: 'gitlab_create_service_account',
    kind: 'write',
    description: 'Create a service account for the whole instance: a bot user that takes no seat.',
    keywords: 'machine automation',
    needs: { role, version: '16.1' },
    route: 'POST /service_accounts',
    params: { name: text(), username: text(), email: email.needing({ version: '17.9' }) },
    prepare: requireTier,
    show: serviceAccountView,
  }),
  rest({
    id: 'user.update_service_account',
    tool: 'gitlab_update_instance_service_account',
    kind: 'write',
    description: "Change the name, username or email of one of the instance's service accounts.",
    keywords: 'rename bot',
    needs: { role, version: '18.2' },
    route: 'PATCH /service_accounts/:service_account_id',
    params: { service_account_id: userParam.required(), name: text(), username: text(), email },
    atLeastOne: [['name', 'username', 'email']],
    prepare: requireTier,
    show: serviceAccountView,
  }),
];
