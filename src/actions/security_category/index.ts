import { fields, flag, graphql, inGroup, objectId, text, under } from '../../core/action/index.js';
import { ATTRIBUTES_NEED as needs, CATEGORIES, categoryParam, topGroup } from '../params/security-attributes.js';

const show = fields('id name description multiple_selection editable_state');

export default [
  graphql({
    id: 'security_category.list',
    tool: 'gitlab_list_security_categories',
    kind: 'read',
    needs,
    description: "List a group's security categories, each with the attributes that its projects can be given.",
    keywords: 'business impact exposure labels inventory',
    query: CATEGORIES,
    params: inGroup,
    list: 'categories',
    paging: 'none',
    show: [...show, ...under('security_attributes', 'id name')],
    more: under('security_attributes', 'description color'),
  }),
  graphql({
    id: 'security_category.create',
    tool: 'gitlab_create_security_category',
    kind: 'write',
    needs,
    description: 'Create a category of security attributes, such as Data sensitivity, in a top-level group.',
    mutation: 'securityCategoryCreate.securityCategory',
    params: {
      namespace_id: topGroup,
      name: text().required(),
      description: text(),
      multiple_selection: flag('A project may have several of its attributes. Cannot be changed later'),
    },
    show,
  }),
  graphql({
    id: 'security_category.update',
    tool: 'gitlab_update_security_category',
    kind: 'write',
    needs,
    description: 'Rename a category of security attributes, or change its description.',
    mutation: 'securityCategoryUpdate.securityCategory',
    params: {
      namespace_id: topGroup,
      category_id: categoryParam.required().sentAs('id'),
      name: text(),
      description: text().keepingEmpty(),
    },
    atLeastOne: [['name', 'description']],
    show,
  }),
  graphql({
    id: 'security_category.delete',
    tool: 'gitlab_delete_security_category',
    kind: 'destructive',
    needs,
    description: 'Delete a security category and all its attributes, which every project then loses.',
    mutation: 'securityCategoryDestroy',
    params: { category_id: objectId('Security::Category', 'From security_category.list').required().sentAs('id') },
  }),
];
