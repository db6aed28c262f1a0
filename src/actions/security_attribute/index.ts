import {
  ActionError,
  choice,
  fields,
  graphql,
  inProject,
  list,
  object,
  objectId,
  placeIdOf,
  text,
} from '../../core/action/index.js';
import { attributeParam, ATTRIBUTES_NEED as needs, categoryParam, topGroup } from '../params/security-attributes.js';
import { groupsAndProjects } from '../params/security.js';

const show = fields('id name description color security_category.name');
const color = text('Such as #1f75cb');
const attribute_id = objectId('Security::Attribute', 'From security_category.list').required().sentAs('id');
const attributes = list(attributeParam).namingNoPlace();

export default [
  graphql({
    id: 'security_attribute.create',
    tool: 'gitlab_create_security_attribute',
    kind: 'write',
    needs,
    description: 'Create security attributes, the values that projects are classified by, in a category.',
    mutation: 'securityAttributeCreate.securityAttributes',
    params: {
      namespace_id: topGroup,
      category_id: categoryParam.required(),
      attributes: list(
        object({ name: text().required(), description: text().required(), color: color.required() }),
      ).required(),
    },
    list: 'attributes',
    show,
  }),
  graphql({
    id: 'security_attribute.update',
    tool: 'gitlab_update_security_attribute',
    kind: 'write',
    needs,
    description: "Change a security attribute's name, description or color.",
    mutation: 'securityAttributeUpdate.securityAttribute',
    params: { attribute_id, name: text(), description: text(), color },
    atLeastOne: [['name', 'description', 'color']],
    show,
  }),
  graphql({
    id: 'security_attribute.delete',
    tool: 'gitlab_delete_security_attribute',
    kind: 'destructive',
    needs,
    description: 'Delete a security attribute, which every project then loses.',
    mutation: 'securityAttributeDestroy',
    params: { attribute_id },
  }),
  graphql({
    id: 'security_attribute.project_update',
    tool: 'gitlab_update_project_security_attributes',
    kind: 'destructive',
    needs,
    description: 'Add security attributes to one project, or remove them. Security policies may go by them.',
    keywords: 'classify tag business impact exposure',
    mutation: 'securityAttributeProjectUpdate',
    params: { ...inProject, add_attribute_ids: attributes, remove_attribute_ids: attributes },
    atLeastOne: [['add_attribute_ids', 'remove_attribute_ids']],
    show: fields('added_count removed_count project.security_attributes.nodes.name'),
  }),
  graphql({
    id: 'security_attribute.bulk_update',
    tool: 'gitlab_bulk_update_security_attributes',
    kind: 'destructive',
    needs: { ...needs, version: '18.6' },
    description: 'Add, remove or replace the security attributes of many projects, or of all in some groups.',
    keywords: 'classify tag mass',
    mutation: 'bulkUpdateSecurityAttributes',
    params: {
      group_ids: groupsAndProjects.group_ids.notSent(),
      project_ids: groupsAndProjects.project_ids.notSent(),
      attribute_ids: attributes.required().sentAs('attributes'),
      mode: choice(['ADD', 'REMOVE', 'REPLACE'], 'REPLACE removes all others').required(),
    },
    atLeastOne: [['group_ids', 'project_ids']],
    async prepare({ group_ids = [], project_ids = [], attribute_ids }, call) {
      // Unlike the other mutations, this one does not store a predefined attribute first.
      const unstored = attribute_ids.find((id) => !/^\d+$/.test(id));
      if (unstored)
        throw new ActionError(
          'input',
          `GitLab has not stored ${unstored} yet. Give it to one project with security_attribute.project_update first.`,
        );
      const items: string[] = [];
      for (const group of group_ids) items.push(await placeIdOf(call, 'group', group));
      for (const project of project_ids) items.push(await placeIdOf(call, 'project', project));
      call.note('GitLab makes the change in the background, and does not report here which projects failed.');
      return { items };
    },
  }),
];
