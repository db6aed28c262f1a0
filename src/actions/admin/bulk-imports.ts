// Direct transfer: GitLab copies groups and projects from another GitLab. It shows each user only their own.
import {
  type Action,
  ActionError,
  type Call,
  choice,
  fields,
  flag,
  type JsonObject,
  list,
  object,
  path,
  quote,
  rest,
  text,
  unlessMissing,
} from '../../core/action/index.js';
import { BULK_IMPORT_ENDS, type BulkImport, bulkImportView } from '../entities/bulk-import.js';
import { requiredId } from '../params/id.js';
import { direction } from '../params/sorting.js';
import { importSource } from './imports.js';

const OFF = "It does so too where direct transfer is off (bulk_import_enabled), or the migration is another user's.";
const explain = { 404: () => OFF };

const status = choice(['created', 'started', ...BULK_IMPORT_ENDS]);
const inEntity = { bulk_import_id: requiredId, entity_id: requiredId };
const entityRow = fields('id bulk_import_id status entity_type source_full_path destination_full_path has_failures');

const entity = object({
  source_type: choice(['group_entity', 'project_entity']).required(),
  source_full_path: text().required(),
  destination_namespace: text('Full path of the group here; leave out for a top-level group'),
  destination_slug: text('Default: as at the source'),
  migrate_projects: flag('Default true'),
  migrate_memberships: flag('Default true').needing({ version: '17.5' }),
});

const entityList = (route: `GET /${string}`): Action =>
  rest({
    id: 'admin.bulk_import_entity_list',
    tool: 'gitlab_list_bulk_import_entities',
    kind: 'read',
    description: 'List the groups and projects of a direct transfer migration, each with its status.',
    route,
    params: { bulk_import_id: requiredId.optional().described('Default: all of yours'), status },
    explain,
    list: 'entities',
    show: entityRow,
  });

const entitiesOfOne = entityList('GET /bulk_imports/:bulk_import_id/entities');
const entitiesOfAll = entityList('GET /bulk_imports/entities');

export const bulkImportActions = [
  rest({
    id: 'admin.bulk_import_start',
    tool: 'gitlab_start_bulk_import',
    kind: 'write',
    description: 'Migrate groups or projects here from another GitLab instance, by direct transfer.',
    keywords: 'copy move migration',
    route: 'POST /bulk_imports',
    params: {
      url: importSource('Address of the source GitLab').required().notSent(),
      access_token: text('Of the source GitLab, with the api scope').secret().required().notSent(),
      entities: list(entity).required(),
    },
    prepare: ({ url, access_token, entities }) => ({
      configuration: { url, access_token },
      entities: entities.map((each) => ({
        ...each,
        destination_namespace: each.destination_namespace ?? '',
        destination_slug: each.destination_slug ?? each.source_full_path.split('/').at(-1),
      })),
    }),
    explain: { 404: () => 'Direct transfer is off here: an administrator must set bulk_import_enabled.' },
    reshape(started: BulkImport | undefined, _input, call) {
      call.suggest(`It runs in the background. Wait with admin.bulk_import_wait and id: ${started?.id}.`);
      return started;
    },
    show: bulkImportView,
  }),
  rest({
    id: 'admin.bulk_import_list',
    tool: 'gitlab_list_bulk_imports',
    kind: 'read',
    description: 'List your direct transfer migrations from other GitLab instances.',
    route: 'GET /bulk_imports',
    params: { status, sort: direction },
    explain,
    list: 'imports',
    show: bulkImportView,
  }),
  rest({
    id: 'admin.bulk_import_get',
    tool: 'gitlab_get_bulk_import',
    kind: 'read',
    description: 'Check the status of one direct transfer migration.',
    keywords: 'progress coming along',
    route: 'GET /bulk_imports/:id',
    params: { id: requiredId },
    explain,
    show: bulkImportView,
  }),
  rest({
    id: 'admin.bulk_import_cancel',
    tool: 'gitlab_cancel_bulk_import',
    kind: 'destructive',
    needs: { version: '17.1' },
    description: 'Cancel a direct transfer migration. It cannot be resumed, and what it has copied stays.',
    keywords: 'stop abort',
    route: 'POST /bulk_imports/:id/cancel',
    params: { id: requiredId },
    // GitLab would mark even a finished one as canceled.
    async prepare({ id }, call) {
      const now = (await unlessMissing(call.gitlab.get<BulkImport>(path`/bulk_imports/${id}`)))?.status ?? '';
      if (!BULK_IMPORT_ENDS.includes(now)) return {};
      throw new ActionError('refused', `That migration has ended, as ${quote(now)}. Nothing was changed.`);
    },
    show: bulkImportView,
  }),
  {
    ...entitiesOfOne,
    run: (input: JsonObject, call: Call) => (input.bulk_import_id ? entitiesOfOne : entitiesOfAll).run(input, call),
  },
  rest({
    id: 'admin.bulk_import_entity_get',
    tool: 'gitlab_get_bulk_import_entity',
    kind: 'read',
    description: 'Get one group or project of a direct transfer migration, with counts of what was copied.',
    route: 'GET /bulk_imports/:bulk_import_id/entities/:entity_id',
    params: inEntity,
    explain,
    show: [...entityRow, ...fields('project_id namespace_id stats')],
  }),
  rest({
    id: 'admin.bulk_import_entity_failures',
    tool: 'gitlab_list_bulk_import_entity_failures',
    kind: 'read',
    needs: { version: '16.6' },
    description: 'List what failed to copy for one group or project of a direct transfer migration, and why.',
    keywords: 'errors missing across lost',
    route: 'GET /bulk_imports/:bulk_import_id/entities/:entity_id/failures',
    params: inEntity,
    explain,
    list: 'failures',
    show: fields('relation source_title source_url exception_message'),
  }),
];
