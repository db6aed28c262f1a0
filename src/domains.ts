import type { Domains } from './core/action/catalog.js';

/** For each domain of action ids, its workflows and its folder of actions. They load when it is first needed. */
export const DOMAINS: Domains = {
  access: [() => import('./actions/access/index.js')],
  batch: [() => import('./workflows/batch/index.js')],
  branch: [() => import('./actions/branch/index.js')],
  ci_variable: [() => import('./actions/ci_variable/index.js')],
  discover_project: [() => import('./actions/discover_project/index.js')],
  environment: [() => import('./actions/environment/index.js')],
  group: [() => import('./workflows/move/group.js'), () => import('./actions/group/index.js')],
  interactive: [() => import('./workflows/wizards/index.js')],
  issue: [() => import('./workflows/issue-context/index.js'), () => import('./actions/issue/index.js')],
  job: [() => import('./workflows/wait/job.js'), () => import('./actions/job/index.js')],
  merge_request: [
    () => import('./workflows/wait/merge-request.js'),
    () => import('./workflows/review-context/index.js'),
    () => import('./workflows/dashboard/index.js'),
    () => import('./actions/merge_request/index.js'),
  ],
  merge_train: [() => import('./actions/merge_train/index.js')],
  mr_review: [() => import('./workflows/review-submit/index.js'), () => import('./actions/mr_review/index.js')],
  package: [
    () => import('./workflows/packages/publish-directory.js'),
    () => import('./workflows/packages/publish-and-link.js'),
    () => import('./actions/package/index.js'),
  ],
  pipeline: [
    () => import('./workflows/wait/pipeline.js'),
    () => import('./workflows/diagnose/index.js'),
    () => import('./workflows/insights/index.js'),
    () => import('./actions/pipeline/index.js'),
  ],
  project: [() => import('./workflows/move/project.js'), () => import('./actions/project/index.js')],
  release: [
    () => import('./workflows/release/publish.js'),
    () => import('./workflows/release/link-batch.js'),
    () => import('./workflows/release-notes/index.js'),
    () => import('./actions/release/index.js'),
  ],
  repository: [() => import('./workflows/edit/index.js'), () => import('./actions/repository/index.js')],
  search: [() => import('./actions/search/index.js')],
  snippet: [() => import('./actions/snippet/index.js')],
  tag: [() => import('./actions/tag/index.js')],
  template: [() => import('./actions/template/index.js')],
  user: [() => import('./workflows/inbox/index.js'), () => import('./actions/user/index.js')],
  wiki: [() => import('./actions/wiki/index.js')],
};
