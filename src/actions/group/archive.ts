import { fields, inGroup, rest } from '../../core/action/index.js';

const archiving = {
  needs: { version: '18.0', role: 'Owner' },
  params: inGroup,
  show: fields('id full_path archived web_url'),
} as const;

export const archiveActions = [
  rest({
    ...archiving,
    id: 'group.archive',
    uses: ['project.archive'],
    kind: 'destructive',
    description:
      'Archive a group, which makes all in it read-only. Its projects lose their fork links, and those archived one by one their own mark, for good.',
    keywords: 'freeze retire',
    route: 'POST /groups/:group_id/archive',
  }),
  rest({
    ...archiving,
    id: 'group.unarchive',
    kind: 'write',
    description: 'Unarchive a group, so that it and all in it can be changed again.',
    route: 'POST /groups/:group_id/unarchive',
  }),
];
