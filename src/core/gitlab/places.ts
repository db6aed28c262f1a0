import type { GitLabApi } from './api.js';
import type { Place, PlaceKind } from './footprint.js';
import { path } from './path.js';

/** What the replies for a project, a group and a namespace say of where it is. */
export interface FoundPlace {
  id?: number;
  path_with_namespace?: string;
  full_path?: string;
  marked_for_deletion_on?: string | null;
}

export function readPlace(gitlab: GitLabApi, { kind, id }: Place): Promise<FoundPlace> {
  return gitlab.get<FoundPlace>(path`/${kind}s/${id}`, kind === 'group' ? { with_projects: false } : undefined);
}

export function fullPathIn(found: FoundPlace, kind: PlaceKind): string | undefined {
  return kind === 'project' ? found.path_with_namespace : found.full_path;
}
