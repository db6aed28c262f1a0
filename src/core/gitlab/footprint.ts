// What a request touches, as its action declares it. `--allowed-projects` judges the request by this.

export type PlaceKind = 'project' | 'group' | 'namespace';

/** A project, group or namespace, by number or by full path. */
export interface Place {
  readonly kind: PlaceKind;
  readonly id: string;
}

/**
 * - `owned`: it stays in the projects and groups that its parameters name.
 * - `creates`: it puts a project or group into a namespace, which its parameters must name.
 * - `mixed`: it reads across the instance, and each object in the reply says where it is from.
 * - `open`: it holds nothing of any project.
 * - `instance`: it cannot be held to a set of projects.
 */
export type Reach = 'owned' | 'creates' | 'mixed' | 'open' | 'instance';

/** What a GraphQL document starts from or changes. */
export interface GraphqlTargets {
  /** Full paths of projects and groups. */
  readonly paths: readonly string[];
  /** Global ids. */
  readonly ids: readonly string[];
  /** It searches for text. */
  readonly searches?: boolean;
}

export interface Footprint {
  readonly reach: Reach;
  readonly places: readonly Place[];
  /** GitLab's names of the parameters that only look as if they named a place. */
  readonly notPlaces: readonly string[];
  readonly graphql?: GraphqlTargets;
}
