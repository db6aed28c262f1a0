// Where the values of an argument come from, by its name.
import type { JsonObject } from '../../../../core/common/json.js';

export interface CompletionSource {
  /** A list action. */
  readonly action: string;
  /** The field of a row that is the value. */
  readonly value: string;
  /** The parameter by which GitLab searches for what was typed. Without one, the latest rows are sifted here. */
  readonly searchBy?: string;
  /** A field in which typed words are looked for, where the value is a number. */
  readonly label?: string;
  readonly filters?: JsonObject;
  /** The earlier argument that says where to look. */
  readonly within?: 'project_id' | 'group_id';
}

type Sources = Readonly<Record<string, readonly CompletionSource[]>>;

const inProject = (source: CompletionSource): CompletionSource[] => [{ within: 'project_id', ...source }];
const inGroup = (source: CompletionSource): CompletionSource[] => [{ within: 'group_id', ...source }];

const LATEST_OPEN = { state: 'opened', order_by: 'updated_at' };

const branches = inProject({ action: 'branch.list', value: 'name', searchBy: 'search' });
const tags = inProject({ action: 'tag.list', value: 'name', searchBy: 'search' });
const refs = [...branches, ...tags];
const labels = inProject({ action: 'project.label_list', value: 'name', searchBy: 'search' });
const groupLabels = inGroup({ action: 'group.group_label_list', value: 'name', searchBy: 'search' });
const milestones = { action: 'project.milestone_list', label: 'title' };
const groupMilestones = { action: 'group.group_milestone_list', label: 'title' };

const SOURCES: Sources = {
  project_id: [
    {
      action: 'project.list',
      value: 'path_with_namespace',
      searchBy: 'search',
      filters: { membership: true, search_namespaces: true, simple: true, order_by: 'last_activity_at' },
    },
  ],
  group_id: [{ action: 'group.list', value: 'full_path', searchBy: 'search' }],
  username: [{ action: 'user.list', value: 'username', searchBy: 'search', filters: { active: true } }],
  merge_request_iid: inProject({ action: 'merge_request.list', value: 'iid', label: 'title', filters: LATEST_OPEN }),
  issue_iid: inProject({ action: 'issue.list', value: 'iid', label: 'title', filters: LATEST_OPEN }),
  pipeline_id: inProject({ action: 'pipeline.list', value: 'id', label: 'ref' }),
  job_id: inProject({ action: 'job.list_project', value: 'id', label: 'name' }),
  sha: inProject({ action: 'repository.commit_list', value: 'short_id', label: 'title' }),
  from: refs,
  to: refs,
  ref: refs,
  branch: branches,
  source_branch: branches,
  target_branch: branches,
  tag: tags,
  tag_name: tags,
  label: labels,
  label_id: labels,
  milestone: inProject({ ...milestones, value: 'title', searchBy: 'search', filters: { include_ancestors: true } }),
  milestone_id: inProject({ ...milestones, value: 'id' }),
  milestone_iid: inProject({ ...milestones, value: 'iid' }),
  environment_id: inProject({ action: 'environment.list', value: 'id', label: 'name' }),
  slug: inProject({ action: 'wiki.list', value: 'slug', label: 'title' }),
};

const IN_A_GROUP: Sources = {
  label: groupLabels,
  label_id: groupLabels,
  milestone: inGroup({ ...groupMilestones, value: 'title', searchBy: 'search' }),
  milestone_id: inGroup({ ...groupMilestones, value: 'id' }),
  milestone_iid: inGroup({ ...groupMilestones, value: 'iid' }),
};

/** `siblings` are the names of all arguments of its prompt or template. One about no project gets no project's values. */
export function sourcesOf(name: string, siblings: readonly string[]): readonly CompletionSource[] {
  const table = siblings.includes('project_id') ? SOURCES : { ...SOURCES, ...IN_A_GROUP };
  const sources = Object.hasOwn(table, name) ? table[name]! : [];
  return sources.filter(({ within }) => !within || siblings.includes(within));
}
