import { fields, flag, inProject, rest, text } from '../../core/action/index.js';

const lintView = fields('valid errors warnings jobs.name jobs.stage jobs.when jobs.allow_failure');

const options = { dry_run: flag('Simulate a pipeline, which also checks rules and needs'), include_jobs: flag() };

/** An older GitLab checks the default branch's file, whatever it is asked. */
const OTHER_REFS = {
  version: '16.5',
  instead: 'Read the file with repository.file_get, and give it to template.lint.',
} as const;

export const lintActions = [
  rest({
    id: 'template.lint',
    showsCiOutput: true,
    tool: 'gitlab_ci_lint',
    kind: 'read',
    description:
      'Validate .gitlab-ci.yml text that you supply, before it is committed. Answers valid: false with the errors.',
    keywords: 'check CI config YAML syntax pipeline workflow',
    route: 'POST /projects/:project_id/ci/lint',
    params: { ...inProject, content: text('The YAML').required(), ...options, ref: text('Branch or tag for dry_run') },
    show: lintView,
  }),
  rest({
    id: 'template.lint_project',
    showsCiOutput: true,
    tool: 'gitlab_ci_lint_project',
    kind: 'read',
    description:
      'Validate the .gitlab-ci.yml that is committed in a project. fields: ["merged_yaml"] shows it with includes expanded.',
    keywords: 'check current existing CI config YAML syntax pipeline',
    route: 'GET /projects/:project_id/ci/lint',
    params: {
      ...inProject,
      content_ref: text('Branch, tag or commit to read it from').needing(OTHER_REFS),
      ...options,
      dry_run_ref: text('Branch or tag for dry_run'),
      ref: text('Default for content_ref and dry_run_ref').needing(OTHER_REFS),
    },
    // GitLab's own `ref` only sets the dry run's, so alone it would check the default branch's file.
    async prepare({ ref, content_ref = ref, dry_run, dry_run_ref = dry_run ? ref : undefined }, call) {
      if (!(content_ref ?? dry_run_ref) || (await call.gitlabHas({ version: '16.10' })))
        return { content_ref, dry_run_ref, ref: undefined };
      return { content_ref: undefined, dry_run_ref: undefined, sha: content_ref, ref: dry_run_ref };
    },
    show: lintView,
  }),
];
