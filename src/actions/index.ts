import type { Domains } from '../core/catalog.js';

/** One folder for each domain of action ids. Each is loaded when it is first needed. */
export const DOMAINS: Domains = {
  branch: () => import('./branch/index.js'),
  ci_variable: () => import('./ci_variable/index.js'),
  discover_project: () => import('./discover_project/index.js'),
  environment: () => import('./environment/index.js'),
  group: () => import('./group/index.js'),
  interactive: () => import('./interactive/index.js'),
  issue: () => import('./issue/index.js'),
  job: () => import('./job/index.js'),
  merge_request: () => import('./merge_request/index.js'),
  mr_review: () => import('./mr_review/index.js'),
  package: () => import('./package/index.js'),
  pipeline: () => import('./pipeline/index.js'),
  project: () => import('./project/index.js'),
  release: () => import('./release/index.js'),
  repository: () => import('./repository/index.js'),
  search: () => import('./search/index.js'),
  tag: () => import('./tag/index.js'),
  template: () => import('./template/index.js'),
  user: () => import('./user/index.js'),
  wiki: () => import('./wiki/index.js'),
};
