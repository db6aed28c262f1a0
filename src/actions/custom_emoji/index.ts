import { fields, flag, graphql, inGroup, text } from '../../core/action/index.js';
import { withoutColons } from '../families/emoji.js';
import { rowIdOf, type RowKind, rowParam } from '../params/graphql-rows.js';

const group_path = inGroup.group_id;
const EMOJI: RowKind = {
  noun: 'custom emoji',
  type: 'CustomEmoji',
  field: 'group(fullPath: $place).customEmoji',
  placeParam: 'group_path',
};

const show = fields('id name url');

export default [
  graphql({
    id: 'custom_emoji.list',
    tool: 'gitlab_list_custom_emoji',
    kind: 'read',
    description: "List a group's custom emoji.",
    keywords: 'available',
    query: 'group(fullPath: $group_path).customEmoji',
    params: { group_path, include_ancestor_groups: flag().needing({ version: '16.7' }) },
    list: 'emoji',
    counted: true,
    show,
    more: fields('created_at'),
  }),
  graphql({
    id: 'custom_emoji.create',
    tool: 'gitlab_create_custom_emoji',
    kind: 'write',
    needs: { role: 'Developer' },
    description: 'Add a custom emoji to a group, from the URL of an image.',
    keywords: 'new gif',
    mutation: 'createCustomEmoji.customEmoji',
    params: {
      group_path,
      name: text('Lower case letters, digits, _ and -').required().reading(withoutColons),
      url: text('Public. GitLab links to it and keeps no copy').required(),
    },
    show,
  }),
  graphql({
    id: 'custom_emoji.delete',
    tool: 'gitlab_delete_custom_emoji',
    kind: 'destructive',
    description: "Delete a group's custom emoji.",
    mutation: 'destroyCustomEmoji.customEmoji',
    params: { id: rowParam(EMOJI).reading(withoutColons), group_path: group_path.optional().notSent() },
    prepare: async (input, call) => ({ id: await rowIdOf(EMOJI, input.id, input.group_path, call) }),
    show,
  }),
];
