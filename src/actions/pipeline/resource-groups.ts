import { choice, fields, inProject, rest, text } from '../../core/action/index.js';
import { jobView } from '../entities/job.js';

const GROUPS = '/projects/:project_id/resource_groups';

const inResourceGroup = { ...inProject, key: text("The resource group's name").required() };
const resourceGroupView = fields('id key process_mode');
const keywords = 'concurrency lock mutex';

export const resourceGroups = [
  rest({
    id: 'pipeline.resource_group_list',
    tool: 'gitlab_list_resource_groups',
    kind: 'read',
    description: "List a project's resource groups, each of which lets one job run at a time.",
    keywords,
    route: `GET ${GROUPS}`,
    params: inProject,
    list: 'resource_groups',
    show: resourceGroupView,
  }),
  rest({
    id: 'pipeline.resource_group_get',
    tool: 'gitlab_get_resource_group',
    kind: 'read',
    description: 'Get one resource group and its process mode.',
    keywords,
    route: `GET ${GROUPS}/:key`,
    params: inResourceGroup,
    show: resourceGroupView,
  }),
  rest({
    id: 'pipeline.resource_group_edit',
    tool: 'gitlab_edit_resource_group',
    kind: 'write',
    description: 'Set the order in which a resource group runs its waiting jobs.',
    keywords,
    route: `PUT ${GROUPS}/:key`,
    params: {
      ...inResourceGroup,
      process_mode: choice(['unordered', 'oldest_first', 'newest_first', 'newest_ready_first'])
        .needing({ version: '18.0' }, ['newest_ready_first'])
        .required(),
    },
    show: resourceGroupView,
  }),
  rest({
    id: 'pipeline.resource_group_current_job',
    tool: 'gitlab_resource_group_current_job',
    kind: 'read',
    description: 'Get the job that holds a resource group now.',
    keywords: `${keywords} blocking`,
    needs: { version: '18.6' },
    route: `GET ${GROUPS}/:key/current_job`,
    params: inResourceGroup,
    reshape: (job) => job ?? { message: 'No job holds this resource group.' },
    show: jobView,
  }),
  rest({
    id: 'pipeline.resource_group_upcoming_jobs',
    tool: 'gitlab_list_resource_group_upcoming_jobs',
    kind: 'read',
    description: 'List the jobs that wait for a resource group.',
    keywords: `${keywords} queue queued behind waiting`,
    route: `GET ${GROUPS}/:key/upcoming_jobs`,
    params: inResourceGroup,
    list: 'jobs',
    show: fields('id name status ref pipeline.id'),
  }),
];
