import type { Domains } from './core/action/catalog.js';

/** One folder for each domain of action ids. Each is loaded when it is first needed. */
export const DOMAINS: Domains = {
  branch: () => import('./actions/branch/index.js'),
  ci_variable: () => import('./actions/ci_variable/index.js'),
  discover_project: () => import('./actions/discover_project/index.js'),
  environment: () => import('./actions/environment/index.js'),
  group: () => import('./actions/group/index.js'),
  interactive: () => import('./workflows/wizards/index.js'),
  issue: () => import('./actions/issue/index.js'),
  job: () => import('./actions/job/index.js'),
  merge_request: () => import('./actions/merge_request/index.js'),
  mr_review: () => import('./actions/mr_review/index.js'),
  package: () => import('./actions/package/index.js'),
  pipeline: () => import('./actions/pipeline/index.js'),
  project: () => import('./actions/project/index.js'),
  release: () => import('./actions/release/index.js'),
  repository: () => import('./actions/repository/index.js'),
  search: () => import('./actions/search/index.js'),
  tag: () => import('./actions/tag/index.js'),
  template: () => import('./actions/template/index.js'),
  user: () => import('./actions/user/index.js'),
  wiki: () => import('./actions/wiki/index.js'),
};
