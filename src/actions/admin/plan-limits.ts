import { fields, integer, rest, text } from '../../core/action/index.js';
import { ADMINISTRATOR as needs } from '../params/needs.js';

const PACKAGES = fields('conan generic_packages helm maven npm nuget pypi terraform_module');
const COUNTS = fields(`
  ci_pipeline_size ci_active_jobs ci_project_subscriptions ci_pipeline_schedules ci_needs_size_limit
  ci_registered_group_runners ci_registered_project_runners pipeline_hierarchy_size`);

const limit = integer(undefined, { minimum: 0 });

const limits = {
  ...Object.fromEntries(PACKAGES.map((format) => [`${format}_max_file_size`, limit.described('Bytes')])),
  ...Object.fromEntries(COUNTS.map((name) => [name, limit])),
  dotenv_size: limit.described('Bytes').needing({ version: '17.1' }),
  dotenv_variables: limit.needing({ version: '17.1' }),
  web_hook_calls: limit.described('In a minute').needing({ version: '18.5' }),
};

const plan_name = text('A self-managed instance has only default');

export const planLimitActions = [
  rest({
    id: 'admin.plan_limits_get',
    tool: 'gitlab_get_plan_limits',
    kind: 'read',
    needs,
    description: "Get the instance's plan limits, such as the largest package file and the most jobs in a pipeline.",
    keywords: 'quota maximum size',
    route: 'GET /application/plan_limits',
    params: { plan_name },
  }),
  rest({
    id: 'admin.plan_limits_change',
    tool: 'gitlab_change_plan_limits',
    kind: 'write',
    needs,
    description: "Change the instance's plan limits for package file sizes and CI/CD.",
    keywords: 'raise increase quota maximum allow npm maven size default',
    route: 'PUT /application/plan_limits',
    params: { plan_name, ...limits },
    atLeastOne: [Object.keys(limits)],
    prepare: ({ plan_name = 'default' }) => ({ plan_name }),
  }),
];
