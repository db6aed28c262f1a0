import {
  type Call,
  choice,
  commaList,
  fields,
  flag,
  inGroup,
  inProject,
  type JsonObject,
  list,
  path,
  rest,
  text,
} from '../../core/action/index.js';
import { type CiRunner, runnerRow, runnerView } from '../entities/runner.js';
import { requiredId } from '../params/id.js';
import { runnerSettings, runnerType } from '../params/runner.js';
import { sorting } from '../params/sorting.js';

const oneRunner = { runner_id: requiredId };
const maintainer = { role: 'Maintainer' } as const;

const listing = { kind: 'read', list: 'runners', show: runnerRow } as const;
const filters = {
  type: runnerType,
  status: choice(['online', 'offline', 'stale', 'never_contacted']),
  paused: flag(),
  tag_list: commaList('Runners with all these tags'),
  version_prefix: text('Such as 17.').needing({ version: '16.8' }),
};

const removal = { kind: 'destructive', route: 'DELETE /runners/:runner_id', params: oneRunner } as const;

export const runnerActions = [
  rest({
    ...listing,
    id: 'runner.list',
    description: 'List the CI runners of the projects and groups that you manage.',
    keywords: 'my online offline agents machines',
    route: 'GET /runners',
    params: filters,
  }),
  rest({
    ...listing,
    id: 'runner.list_project',
    description: "List the runners that can take a project's jobs, shared and group runners too.",
    keywords: 'available online offline stuck pending tags',
    needs: maintainer,
    route: 'GET /projects/:project_id/runners',
    params: { ...inProject, ...filters },
  }),
  rest({
    ...listing,
    id: 'runner.list_group',
    description: 'List the runners available in a group, shared and inherited ones too.',
    keywords: 'online offline',
    needs: { role: 'Owner' },
    route: 'GET /groups/:group_id/runners',
    params: { ...inGroup, ...filters },
  }),
  rest({
    ...listing,
    id: 'runner.list_all',
    description: 'List every runner on the instance.',
    keywords: 'fleet shared',
    needs: { role: 'administrator' },
    route: 'GET /runners/all',
    params: filters,
  }),
  rest({
    id: 'runner.get',
    kind: 'read',
    description: "Get a runner's status, tags, version, last contact and projects.",
    keywords: 'details online alive version tags last contact',
    route: 'GET /runners/:runner_id',
    params: oneRunner,
    show: runnerView,
  }),
  rest({
    id: 'runner.jobs',
    kind: 'read',
    description: 'List the jobs that a runner is running or has run, newest first.',
    keywords: 'history busy processed working on',
    showsCiOutput: true,
    route: 'GET /runners/:runner_id/jobs',
    params: {
      ...oneRunner,
      status: choice(['running', 'success', 'failed', 'canceled']),
      system_id: text('One of its managers').needing({ version: '16.9' }),
      ...sorting('id'),
    },
    // Without order_by, GitLab does not sort at all.
    prepare: () => ({ order_by: 'id' }),
    list: 'jobs',
    show: fields('id name status failure_reason project.path_with_namespace ref started_at duration'),
  }),
  rest({
    id: 'runner.list_managers',
    kind: 'read',
    description:
      "List a runner's managers: the machines that run under its token, with their IP addresses and versions.",
    keywords: 'hosts machines',
    route: 'GET /runners/:runner_id/managers',
    params: oneRunner,
    list: 'managers',
    paging: 'none',
    show: fields('id system_id status version platform architecture ip_address contacted_at'),
  }),
  rest({
    id: 'runner.update',
    kind: 'write',
    confirms: true,
    description: 'Pause or resume a runner, or change its tags, description, timeout or protection.',
    keywords: 'edit unpause drain lock untagged maintenance out of service offline disable',
    route: 'PUT /runners/:runner_id',
    params: {
      ...oneRunner,
      ...runnerSettings,
      tag_list: runnerSettings.tag_list.described('Replaces all its tags'),
      add_tags: list(text()).notSent(),
      remove_tags: list(text()).notSent(),
    },
    atLeastOne: [[...Object.keys(runnerSettings), 'add_tags', 'remove_tags']],
    prepare: changesTo,
    show: runnerView,
  }),
  rest({
    ...removal,
    id: 'runner.remove',
    uses: ['runner.delete_registered'],
    description: 'Delete a runner for good, by its id.',
    keywords: 'unregister decommission',
  }),
  rest({
    ...removal,
    id: 'runner.delete_registered',
    description: 'Another name for runner.remove.',
    uses: ['runner.remove'],
  }),
  rest({
    id: 'runner.enable_project',
    kind: 'write',
    description: "Assign an existing project runner to one more project, so that it takes that project's jobs.",
    keywords: 'attach add share let use also enable',
    needs: maintainer,
    route: 'POST /projects/:project_id/runners',
    params: {
      ...inProject,
      runner_id: requiredId.repliedAs('id').confirming(() => "give that runner the project's code and CI/CD variables"),
    },
    show: runnerRow,
  }),
  rest({
    id: 'runner.disable_project',
    kind: 'destructive',
    description: 'Unassign a runner from a project other than the one that owns it. The runner itself stays.',
    keywords: 'detach remove stop using prevent',
    needs: maintainer,
    route: 'DELETE /projects/:project_id/runners/:runner_id',
    params: { ...inProject, ...oneRunner },
  }),
];

interface RunnerUpdate extends CiRunner {
  runner_id: number;
  add_tags?: string[];
  remove_tags?: string[];
}

async function changesTo(update: RunnerUpdate, call: Call): Promise<JsonObject> {
  const { runner_id, access_level, tag_list, add_tags = [], remove_tags = [] } = update;
  const editsTags = add_tags.length + remove_tags.length > 0;
  if (!editsTags && access_level !== 'not_protected') return {};
  const now = await call.gitlab.get<CiRunner>(path`/runners/${runner_id}`);
  if (access_level === 'not_protected' && now.access_level === 'ref_protected')
    await call.confirm('let jobs of unprotected branches run on a protected runner');
  if (!editsTags) return {};
  const tags = new Set([...(tag_list ?? now.tag_list ?? []), ...add_tags]);
  const absent = remove_tags.filter((tag) => !tags.delete(tag));
  if (absent.length > 0) call.note(`The runner had no tag ${absent.join(', ')}.`);
  return { tag_list: [...tags] };
}
