// Imports from GitHub and Bitbucket.
import {
  type Call,
  choice,
  fields,
  flag,
  idOrPath,
  inProject,
  object,
  type Param,
  path,
  rest,
  text,
} from '../../core/action/index.js';
import type { Project } from '../entities/project.js';
import { sending } from '../params/exposure.js';
import { requiredId } from '../params/id.js';
import { numericId } from '../params/lookups.js';
import { noteImport } from '../project/import-state.js';

/** What is "public" on a company's own server may be so only inside its network. */
export function importSource(description: string): Param<string, false> {
  return text(description)
    .secret()
    .confirming((url) => `${sending('that token', url)}, and keep public here what is public there`);
}

const namespace = idOrPath('namespace', 'Id or path of the group or user that gets the project').repliedAs(null);
const new_name = text("Default: the repository's name").repliedAs(null);
const timeout_strategy = choice(['pessimistic', 'optimistic'], 'optimistic goes on after a stage times out').needing({
  version: '16.5',
});
const githubToken = text('A classic GitHub token').secret().required();
const importedView = fields('id full_path import_status import_warning');

const explain = {
  401: () => 'GitLab also answers so where the other service refuses the credentials that you gave for it.',
  403: () => "It does so too where this import source is off in the instance's settings (import_sources).",
};

const importsProject = { kind: 'write', reach: 'creates', explain, reshape: noteImport, show: importedView } as const;

/** GitLab takes only a path. For a mistyped one, Bitbucket's importers create groups or use the caller's namespace. */
async function existingPath(call: Call, name: string | undefined): Promise<string | undefined> {
  if (name === undefined) return undefined;
  return (await call.gitlab.get<{ full_path?: string }>(path`/namespaces/${name}`)).full_path ?? name;
}

export const importActions = [
  rest({
    id: 'admin.import_github',
    tool: 'gitlab_import_from_github',
    ...importsProject,
    description: 'Import a GitHub repository as a new project, with its issues and pull requests.',
    keywords: 'migrate move enterprise bring over',
    route: 'POST /import/github',
    params: {
      personal_access_token: githubToken,
      repo_id: requiredId.described("GitHub's number for the repository").repliedAs(null),
      target_namespace: namespace.required(),
      new_name,
      github_hostname: importSource('URL of a GitHub Enterprise Server'),
      optional_stages: object({
        attachments_import: flag(),
        collaborators_import: flag(),
        single_endpoint_notes_import: flag('Slower, and misses no comments in a large repository'),
      }),
      timeout_strategy,
    },
    prepare: async ({ target_namespace }, call) => ({ target_namespace: await existingPath(call, target_namespace) }),
  }),
  rest({
    id: 'admin.import_cancel_github',
    tool: 'gitlab_cancel_github_import',
    kind: 'destructive',
    reach: 'owned',
    description: "Cancel a project's import from GitHub. It cannot be resumed.",
    keywords: 'stop abort',
    route: 'POST /import/github/cancel',
    params: { project_id: inProject.project_id.repliedAs(null) },
    prepare: async ({ project_id }, call) => ({ project_id: await numericId(call, 'projects', project_id) }),
    explain: { 404: () => 'It does so too for a project that was not imported from GitHub.' },
    show: fields<Project>('id full_path import_status'),
  }),
  rest({
    id: 'admin.import_gists',
    tool: 'gitlab_import_github_gists',
    kind: 'write',
    description: 'Import all your GitHub gists as personal snippets.',
    keywords: 'copy migrate',
    route: 'POST /import/github/gists',
    params: { personal_access_token: githubToken },
    explain: { 401: explain[401] },
    reshape: () => ({
      status: 'scheduled',
      message: 'GitLab imports them in the background, and emails you those that it skips for having over 10 files.',
    }),
  }),
  rest({
    id: 'admin.import_bitbucket',
    tool: 'gitlab_import_from_bitbucket_cloud',
    ...importsProject,
    needs: { version: '17.0' },
    description: 'Import a Bitbucket Cloud repository as a new project.',
    keywords: 'migrate move atlassian',
    route: 'POST /import/bitbucket',
    params: {
      bitbucket_api_token: text('With bitbucket_email').secret().needing({ version: '18.9' }),
      bitbucket_email: text(),
      bitbucket_app_password: text('With bitbucket_username; only before GitLab 19.0').secret(),
      bitbucket_username: text(),
      repo_path: text('workspace/repository').required(),
      target_namespace: namespace.required(),
      new_name,
    },
    exactlyOne: [
      ['bitbucket_api_token', 'bitbucket_app_password'],
      ['bitbucket_email', 'bitbucket_username'],
    ],
    prepare: async ({ target_namespace }, call) => ({ target_namespace: await existingPath(call, target_namespace) }),
  }),
  rest({
    id: 'admin.import_bitbucket_server',
    tool: 'gitlab_import_from_bitbucket_server',
    ...importsProject,
    description: 'Import a repository from a self-hosted Bitbucket Server or Data Center as a new project.',
    keywords: 'migrate move atlassian stash',
    route: 'POST /import/bitbucket_server',
    params: {
      bitbucket_server_url: importSource('Its address').required(),
      bitbucket_server_username: text().required(),
      personal_access_token: text("Bitbucket's token or password").secret().required(),
      bitbucket_server_project: text("The project's key").required().namingNoPlace(),
      bitbucket_server_repo: text("The repository's slug").required(),
      new_namespace: namespace.described('Id or path of the group; default: your own namespace'),
      new_name,
      timeout_strategy,
    },
    prepare: async ({ new_namespace }, call) => ({ new_namespace: await existingPath(call, new_namespace) }),
  }),
];
