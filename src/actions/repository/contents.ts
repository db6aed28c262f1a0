// The repository as a whole.
import { choice, fields, flag, idOrPath, inProject, rest, text } from '../../core/action/index.js';
import { saveAction } from '../transfer/content-action.js';
import { direction } from '../params/sorting.js';
import { commitView } from '../entities/commit.js';
import { commitParams, refParam, repositoryPath } from './params.js';

const REPOSITORY = '/projects/:project_id/repository';

const changelogParams = {
  ...inProject,
  version: text('Semantic version').required(),
  from: text('Commit to start after; default: the tag of the version before'),
  to: text('Last commit; default: the head of the branch'),
  trailer: text('Git trailer that marks the commits to list; default: Changelog'),
  config_file: text('Default: .gitlab/changelog_config.yml'),
};

export const contents = [
  rest({
    id: 'repository.tree',
    knownAs: 'file_list',
    everyday: true,
    kind: 'read',
    description: 'List the files and folders of the repository, or of one folder in it.',
    keywords: 'ls browse directory structure contents root tree',
    route: `GET ${REPOSITORY}/tree`,
    params: { ...inProject, path: repositoryPath, ref: refParam, recursive: flag() },
    // This route has another name for offset paging, which is its default.
    prepare: (input) => ('pagination' in input && input.pagination === 'offset' ? { pagination: undefined } : {}),
    list: 'tree',
    paging: 'keyset',
    show: fields('path type'),
  }),
  saveAction({
    id: 'repository.archive',
    knownAs: 'download_archive',
    description: 'Download the source code as an archive to output_path, with progress.',
    keywords: 'zip tarball snapshot tar repository download',
    uses: ['repository.file_get'],
    // As a query parameter, the format gets 406.
    route: `GET ${REPOSITORY}/archive.:format`,
    defaults: { format: 'tar.gz' },
    params: {
      ...inProject,
      sha: refParam,
      path: repositoryPath.described('Only this folder'),
      format: choice(['tar.gz', 'tar.bz2', 'tbz', 'tbz2', 'tb2', 'bz2', 'tar', 'zip'], 'Default: tar.gz'),
    },
    mayReturnIt: true,
  }),
  rest({
    id: 'repository.contributors',
    kind: 'read',
    description: 'List who has committed to the repository, with their numbers of commits.',
    keywords: 'authors committers top most who commits',
    route: `GET ${REPOSITORY}/contributors`,
    params: {
      ...inProject,
      ref: refParam.needing({ version: '17.4' }),
      order_by: choice(['email', 'name', 'commits']),
      sort: direction,
    },
    list: 'contributors',
    show: fields('name email commits'),
  }),
  rest({
    id: 'repository.changelog_generate',
    kind: 'read',
    description: 'Generate the changelog of a version from commit trailers, without committing it.',
    keywords: 'release notes preview',
    route: `GET ${REPOSITORY}/changelog`,
    params: changelogParams,
  }),
  rest({
    id: 'repository.changelog_add',
    kind: 'write',
    description: 'Generate the changelog of a version from commit trailers, and commit it to the changelog file.',
    keywords: 'release notes update',
    uses: ['repository.file_update'],
    route: `POST ${REPOSITORY}/changelog`,
    params: { ...changelogParams, branch: text(), file: text('Default: CHANGELOG.md'), message: text('Of the commit') },
  }),
  rest({
    id: 'repository.update_submodule',
    tool: 'gitlab_update_repository_submodule',
    kind: 'write',
    description: 'Point a Git submodule at another commit.',
    keywords: 'bump',
    uses: ['repository.file_update'],
    route: `PUT ${REPOSITORY}/submodules/:submodule`,
    params: {
      ...inProject,
      submodule: repositoryPath.required(),
      branch: commitParams.branch,
      commit_sha: text("Full SHA in the submodule's repository").required(),
      commit_message: text(),
    },
    show: commitView,
  }),
  rest({
    id: 'repository.markdown_render',
    tool: 'gitlab_render_markdown',
    kind: 'read',
    description: 'Render Markdown as HTML, as GitLab would show it.',
    keywords: 'preview gfm',
    route: 'POST /markdown',
    reach: 'open',
    params: {
      text: text().required(),
      gfm: flag('GitLab Flavored Markdown'),
      project: idOrPath('project', 'Path of the project that references such as #12 belong to'),
    },
  }),
];
