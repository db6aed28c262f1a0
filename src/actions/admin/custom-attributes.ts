import { type Call, choice, type JsonObject, rest, text } from '../../core/action/index.js';
import { userInPath } from '../params/lookups.js';
import { ADMINISTRATOR } from '../params/needs.js';

const ATTRIBUTES = '/:resource_type/:resource_id/custom_attributes';

const owner = {
  resource_type: choice(['user', 'group', 'project']).required(),
  resource_id: text('Its id, path or username').required(),
};
const key = text().required().escapingDots();

const shared = {
  needs: ADMINISTRATOR,
  keywords: 'attribute metadata',
  // They have the shape of CI/CD variables, and are plain labels.
  reveals: ['value'],
  prepare: async (
    { resource_type, resource_id }: { resource_type: string; resource_id: string },
    call: Call,
  ): Promise<JsonObject> => ({
    resource_type: `${resource_type}s`,
    resource_id: resource_type === 'user' ? await userInPath(call, resource_id) : resource_id,
  }),
};

export const customAttributeActions = [
  rest({
    id: 'admin.custom_attr_list',
    tool: 'gitlab_list_custom_attributes',
    kind: 'read',
    description: 'List the custom attributes of a user, group or project.',
    route: `GET ${ATTRIBUTES}`,
    params: owner,
    list: 'attributes',
    paging: 'none',
    ...shared,
  }),
  rest({
    id: 'admin.custom_attr_get',
    tool: 'gitlab_get_custom_attribute',
    kind: 'read',
    description: 'Get one custom attribute of a user, group or project.',
    route: `GET ${ATTRIBUTES}/:key`,
    params: { ...owner, key },
    ...shared,
  }),
  rest({
    id: 'admin.custom_attr_set',
    tool: 'gitlab_set_custom_attribute',
    kind: 'write',
    description: 'Set a custom attribute on a user, group or project, replacing its value if it has one.',
    route: `PUT ${ATTRIBUTES}/:key`,
    params: { ...owner, key, value: text().required() },
    ...shared,
  }),
  rest({
    id: 'admin.custom_attr_delete',
    tool: 'gitlab_delete_custom_attribute',
    kind: 'destructive',
    description: 'Delete a custom attribute from a user, group or project.',
    route: `DELETE ${ATTRIBUTES}/:key`,
    params: { ...owner, key },
    ...shared,
  }),
];
