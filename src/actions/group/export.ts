// A group's export holds its subgroups, labels, milestones, boards and epics, and none of its projects.
import {
  type Call,
  defineAction,
  fields,
  flag,
  idOrPath,
  inGroup,
  type JsonObject,
  path,
  rest,
  text,
} from '../../core/action/index.js';
import type { Group } from '../entities/group.js';
import { withRefusals } from '../families/refusals.js';
import { saveAction } from '../transfer/content-action.js';
import { sourceOf, sourceParams } from '../transfer/source.js';
import { sendForm } from '../transfer/upload.js';

const needs = { role: 'Owner' } as const;

const importing = {
  kind: 'write',
  route: 'POST /groups/import',
  params: {
    name: text().required(),
    path: text("The new group's URL slug").required(),
    parent_id: idOrPath('group', 'Id or path of the parent group; default: none'),
    ...sourceParams,
    file: sourceParams.file_path.described('The same as file_path'),
  },
} as const;

const RELATION_STATES = new Map<unknown, string>([
  [-2, 'pending'],
  [-1, 'failed'],
  [0, 'started'],
  [1, 'finished'],
]);

const relationsOff = {
  404: () => 'GitLab also answers so where migration by direct transfer is off, or you have exported no such relation.',
};

export const relationsStatus = rest({
  id: 'group.group_relations_list_status',
  tool: 'gitlab_list_group_relations_export_status',
  kind: 'read',
  needs,
  description: "Check which of a group's relations have been exported, and which failed.",
  keywords: 'direct transfer migrate',
  route: 'GET /groups/:group_id/export_relations/status',
  params: { ...inGroup, relation: text('Such as labels or milestones') },
  explain: relationsOff,
  // With `relation`, GitLab answers with the one object.
  reshape: (body: JsonObject | JsonObject[] | undefined) =>
    body && [body].flat().map((row) => ({ ...row, status: RELATION_STATES.get(row.status) ?? row.status })),
  list: 'relations',
  paging: 'none',
  show: fields('relation status error total_objects_count updated_at'),
});

export const exportActions = [
  rest({
    id: 'group.group_export_schedule',
    tool: 'gitlab_schedule_group_export',
    kind: 'write',
    needs,
    description:
      'Start an export of a group to an archive file: its subgroups, labels, boards and epics, but no projects.',
    keywords: 'backup migrate',
    route: 'POST /groups/:group_id/export',
    params: inGroup,
    reshape: () => ({
      status: 'scheduled',
      message:
        'GitLab has no status for it, and sends you an email when it is done. Then use group.group_export_download, which at first may still give your previous export.',
    }),
  }),
  withRefusals(
    saveAction({
      id: 'group.group_export_download',
      tool: 'gitlab_download_group_export',
      needs,
      description: "Save a group's finished export (.tar.gz) to output_path.",
      keywords: 'backup',
      route: 'GET /groups/:group_id/export/download',
      params: inGroup,
      mayReturnIt: true,
    }),
    {
      status: 404,
      says: /^(?!.*Group Not Found)/,
      means:
        'You have no finished export. Start one with group.group_export_schedule, or try again in a minute: by default GitLab allows one try a minute.',
    },
  ),
  defineAction({
    ...importing,
    id: 'group.group_import_file',
    tool: 'gitlab_import_group_from_file',
    description: 'Create a group by importing its export archive (.tar.gz).',
    keywords: 'backup migrate upload',
    rest: { route: importing.route },
    confirms: true,
    exactlyOne: [['file_path', 'content_base64', 'file']],
    async run(input, call) {
      const parent = await parentOf(input.parent_id, call);
      // No parameter sets the visibility. Only a parent's limits it.
      if (parent?.visibility !== 'private')
        await call.confirm('give the new groups the visibility that is in the archive, which may be public');

      const content = { ...input, file_path: input.file_path ?? input.file };
      const source = await sourceOf(call, content, { name: 'export.tar.gz', nameParam: 'path', use: 'import' });
      const form = { name: input.name, path: input.path, parent_id: parent?.id };
      await sendForm(call, importing, input, { source, fields: form });
      return {
        status: 'scheduled',
        full_path: [parent?.full_path, input.path].filter(Boolean).join('/'),
        message:
          "The group exists, and GitLab fills it in the background. Only the group's web page tells how that ends.",
      };
    },
  }),
  rest({
    id: 'group.group_relations_schedule',
    tool: 'gitlab_schedule_group_relations_export',
    kind: 'write',
    needs,
    description: "Start an export of a group's relations, one file for each, as a direct transfer reads them.",
    keywords: 'migrate ndjson',
    route: 'POST /groups/:group_id/export_relations',
    params: { ...inGroup, batched: flag('Split large relations').needing({ version: '16.2' }) },
    explain: relationsOff,
    reshape: () => ({ status: 'scheduled', message: 'group.group_relations_wait waits for it.' }),
  }),
  relationsStatus,
];

function parentOf(id: string | undefined, call: Call): Promise<Group> | undefined {
  return id === undefined ? undefined : call.gitlab.get<Group>(path`/groups/${id}`, { with_projects: false });
}
