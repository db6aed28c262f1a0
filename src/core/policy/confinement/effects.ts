// Writes that change a second project, which only GitLab's state names.
import { valueAt } from '../../common/json.js';
import type { GitLabApi } from '../../gitlab/api.js';
import type { Place } from '../../gitlab/footprint.js';
import type { ApiPath } from '../../gitlab/path.js';
import type { GitLabRequest } from '../../ports/gitlab.js';

interface FarEffect {
  /** Its group is the path of the object that names the projects. */
  readonly route: RegExp;
  /** The parameter without which it has no such effect. */
  readonly onlyWith?: string;
  readonly projectIds: readonly string[];
}

const EFFECTS: readonly FarEffect[] = [
  // The source branch may be in a fork.
  { route: /^PUT (\/projects\/[^/]+\/merge_requests\/\d+)\/rebase$/, projectIds: ['source_project_id'] },
  {
    route: /^PUT (\/projects\/[^/]+\/merge_requests\/\d+)\/merge$/,
    onlyWith: 'should_remove_source_branch',
    projectIds: ['source_project_id'],
  },
  {
    route: /^DELETE (\/projects\/[^/]+\/issues\/\d+\/links\/\d+)$/,
    projectIds: ['source_issue.project_id', 'target_issue.project_id'],
  },
];

export async function placesAffected({ method, path, json }: GitLabRequest, gitlab: GitLabApi): Promise<Place[]> {
  for (const { route, onlyWith, projectIds } of EFFECTS) {
    const objectPath = route.exec(`${method} ${path}`)?.[1];
    if (!objectPath || (onlyWith && !json?.[onlyWith])) continue;
    const object = await gitlab.get(objectPath as ApiPath);
    const ids = projectIds.map((field) => valueAt(object, field)).filter((id) => typeof id === 'number');
    return ids.map((id) => ({ kind: 'project', id: `${id}` }));
  }
  return [];
}
