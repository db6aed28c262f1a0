import { choice, fields, flag, inGroup, inProject, rest, text } from '../../core/action/index.js';
import { requiredId } from '../params/id.js';
import { direction } from '../params/sorting.js';
import { packageRow } from '../entities/package.js';

const PACKAGE = '/projects/:project_id/packages/:package_id';

const byId = { ...inProject, package_id: requiredId };
const ORDERS = ['created_at', 'name', 'version', 'type'] as const;
const filters = {
  package_name: text('Part of the name'),
  package_version: text().needing({ version: '16.6', instead: 'Each row shows its version.' }),
  package_type: text('Such as generic, npm, maven, pypi, nuget or helm'),
  status: choice(['default', 'hidden', 'processing', 'error', 'pending_destruction', 'deprecated']).needing(
    { version: '17.8' },
    ['deprecated'],
  ),
  include_versionless: flag(),
  sort: direction,
};

export const packages = [
  rest({
    id: 'package.list',
    kind: 'read',
    description: "List the packages in a project's package registry.",
    keywords: 'npm maven pypi published versions',
    route: 'GET /projects/:project_id/packages',
    params: { ...inProject, ...filters, order_by: choice(ORDERS) },
    list: 'packages',
    show: packageRow,
  }),
  rest({
    id: 'package.group_list',
    tool: 'gitlab_list_group_packages',
    kind: 'read',
    description: 'List the packages of all projects in a group.',
    keywords: 'npm maven pypi registry',
    route: 'GET /groups/:group_id/packages',
    params: { ...inGroup, ...filters, order_by: choice([...ORDERS, 'project_path']), exclude_subgroups: flag() },
    list: 'packages',
    show: [...packageRow, 'project_id'],
  }),
  rest({
    id: 'package.get',
    kind: 'read',
    description: 'Get one package, with its other versions.',
    keywords: 'details version',
    route: `GET ${PACKAGE}`,
    params: byId,
    show: [...packageRow, ...fields('last_downloaded_at _links.web_path versions.id versions.version')],
  }),
  rest({
    id: 'package.delete',
    kind: 'destructive',
    description: 'Delete one version of a package, with all its files.',
    keywords: 'unpublish yank',
    uses: ['package.file_delete'],
    route: `DELETE ${PACKAGE}`,
    params: byId,
  }),
  rest({
    id: 'package.file_list',
    kind: 'read',
    description: "List a package's files, with size and SHA-256.",
    keywords: 'checksums assets',
    route: `GET ${PACKAGE}/package_files`,
    params: {
      ...byId,
      order_by: choice(['id', 'created_at', 'file_name']).needing({ version: '17.11' }, ['file_name']),
      sort: direction.needing({ version: '17.11' }, ['desc']),
    },
    list: 'files',
    show: fields('id file_name size file_sha256'),
  }),
  rest({
    id: 'package.file_delete',
    kind: 'destructive',
    description: 'Delete one file of a package.',
    route: `DELETE ${PACKAGE}/package_files/:package_file_id`,
    params: { ...byId, package_file_id: requiredId },
  }),
];
