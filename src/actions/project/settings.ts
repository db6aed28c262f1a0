import {
  choice,
  fields,
  flag,
  idOrPath,
  inProject,
  integer,
  type JsonObject,
  list,
  path,
  rest,
  text,
} from '../../core/action/index.js';
import { confirmOpening, publishing } from '../params/exposure.js';
import { numericId } from '../params/lookups.js';
import { visibility } from '../params/namespace.js';
import { projectView } from '../entities/project.js';
import { PREMIUM } from '../params/needs.js';
import { noteImport } from './import-state.js';

const audience = choice(['disabled', 'private', 'enabled']);
const wideAudience = choice(['disabled', 'private', 'enabled', 'public']);

export const projectSettings = {
  description: text().keepingEmpty(),
  visibility,
  default_branch: text(),
  topics: list(text(), 'The whole set'),
  merge_method: choice(['merge', 'rebase_merge', 'ff']),
  squash_option: choice(['never', 'always', 'default_on', 'default_off']),
  only_allow_merge_if_pipeline_succeeds: flag(),
  only_allow_merge_if_all_discussions_are_resolved: flag(),
  allow_merge_on_skipped_pipeline: flag(),
  remove_source_branch_after_merge: flag(),
  autoclose_referenced_issues: flag(),
  suggestion_commit_message: text().keepingEmpty(),
  ci_config_path: text().keepingEmpty(),
  build_timeout: integer('Seconds'),
  public_builds: flag().repliedAs('public_jobs'),
  shared_runners_enabled: flag(),
  issues_enabled: flag(),
  merge_requests_enabled: flag(),
  jobs_enabled: flag(),
  wiki_enabled: flag(),
  lfs_enabled: flag(),
  packages_enabled: flag(),
  request_access_enabled: flag(),
  container_registry_access_level: audience,
  snippets_access_level: audience,
  package_registry_access_level: wideAudience.needing({ version: '18.4', instead: 'Use packages_enabled.' }),
  pages_access_level: wideAudience,
};

const titleRule = text()
  .keepingEmpty()
  .needing({ ...PREMIUM, version: '17.11' });

const changes = {
  name: text(),
  path: text("URL slug; changing it changes the project's URLs"),
  ...projectSettings,
  approvals_before_merge: integer().needing(PREMIUM),
  ci_forward_deployment_enabled: flag(),
  merge_commit_template: text().keepingEmpty(),
  squash_commit_template: text().keepingEmpty(),
  merge_request_title_regex: titleRule,
  merge_request_title_regex_description: titleRule,
  merge_pipelines_enabled: flag().needing(PREMIUM),
  merge_trains_enabled: flag().needing(PREMIUM),
  resolve_outdated_diff_discussions: flag(),
};

export const settingsActions = [
  rest({
    id: 'project.create',
    everyday: true,
    secrets: ['runners_token'],
    kind: 'write',
    confirms: true,
    description: 'Create a project (repository), empty or imported from a git URL.',
    keywords: 'new start initialize',
    route: 'POST /projects',
    reach: 'creates',
    params: {
      name: text().required(),
      path: text('URL slug; by default made from the name'),
      namespace_id: idOrPath('namespace', "The group's id or path; by default your own namespace"),
      initialize_with_readme: flag(),
      import_url: text('Git URL to import from').secret(),
      ...projectSettings,
    },
    async prepare({ namespace_id, import_url, visibility = import_url ? 'private' : undefined }, call) {
      // An empty project has nothing to give away.
      const danger = import_url && publishing('the imported repository', visibility);
      if (danger) await call.confirm(danger);
      return { namespace_id: await numericId(call, 'namespaces', namespace_id), visibility };
    },
    reshape: noteImport,
    show: projectView,
  }),
  rest({
    id: 'project.update',
    everyday: true,
    secrets: ['runners_token'],
    kind: 'write',
    confirms: true,
    description: "Change a project's settings: name, description, visibility, default branch, merge rules or features.",
    keywords:
      'repository rename edit configure enable disable make private public topics require squash by default pipeline must succeed merge method internal wiki issues feature default branch visibility description',
    route: 'PUT /projects/:project_id',
    params: { ...inProject, ...changes },
    atLeastOne: [Object.keys(changes)],
    async prepare(input: JsonObject, call) {
      await confirmOpening(call, 'project', input, () =>
        call.gitlab.get(path`/projects/${input.project_id as string}`),
      );
      // The result shows each setting as GitLab now has it, since GitLab ignores those that the plan lacks.
      const changed = Object.keys(changes).filter((name) => name in input);
      const replyNames = changed.map((name) => (name === 'public_builds' ? 'public_jobs' : name));
      return { fields: [...replyNames, ...((input.fields as string[] | undefined) ?? [])] };
    },
    show: fields('id path_with_namespace web_url'),
  }),
];
