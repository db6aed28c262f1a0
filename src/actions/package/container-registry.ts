import {
  ActionError,
  fields,
  fillPath,
  flag,
  inGroup,
  inProject,
  integer,
  type JsonObject,
  queued,
  quote,
  rest,
  text,
} from '../../core/action/index.js';
import { withRefusals } from '../families/refusals.js';
import { age } from '../params/duration.js';

const REPOSITORIES = '/projects/:project_id/registry/repositories';
const TAGS = `${REPOSITORIES}/:repository_id/tags`;

const repository_id = integer('From package.registry_list_project', { minimum: 1 }).required();
const inRepository = { ...inProject, repository_id };
// Given a digest, some GitLabs delete the image under all its tags.
const tag_name = text()
  .matching(/^\w[\w.-]{0,127}$/, 'be a tag such as v1.2, not a digest or an image name')
  .required();
const inImageTag = { ...inRepository, tag_name };
const withTags = { tags: flag('List its tags'), tags_count: flag('Count its tags') };
const keywords = 'docker OCI';

const repositoryRow = fields('id location project_id status tags_count tags.name');

/** GitLab matches the whole name, so `^v` and `v*` would keep no `v1.0`. */
const namePattern = text().reading((pattern, _context, name) => {
  const [opens, closes] = [/^(\^|\.[*+])/.test(pattern), /(\$|\.[*+]\)?)$/.test(pattern)];
  const isHalfAnchored = (pattern.startsWith('^') && !closes) || (pattern.endsWith('$') && !opens);
  const isWildcard = /(?<!\\)[\w-]\*($|[|)])/.test(pattern);
  if (!isHalfAnchored && !isWildcard) return pattern;
  const advice = 'Write v.* for names that start with v, .*-rc for those that end in -rc, or ^v$ for just v.';
  throw new ActionError(
    'input',
    `${name} is a regular expression for the whole name, so ${quote(pattern)} is ambiguous. ${advice}`,
  );
});

export const containerRegistry = [
  rest({
    id: 'package.registry_list_project',
    tool: 'gitlab_registry_list_project',
    knownAs: 'registry_list',
    kind: 'read',
    description: "List the image repositories in a project's container registry.",
    keywords,
    route: `GET ${REPOSITORIES}`,
    params: { ...inProject, ...withTags },
    list: 'repositories',
    show: repositoryRow,
  }),
  rest({
    id: 'package.registry_list_group',
    tool: 'gitlab_registry_list_group',
    kind: 'read',
    description: 'List the container image repositories of all projects in a group.',
    keywords,
    route: 'GET /groups/:group_id/registry/repositories',
    params: inGroup,
    list: 'repositories',
    show: repositoryRow,
  }),
  rest({
    id: 'package.registry_get',
    tool: 'gitlab_registry_get_repository',
    kind: 'read',
    description: 'Get one container image repository.',
    keywords,
    route: 'GET /registry/repositories/:repository_id',
    reach: 'mixed',
    params: { repository_id, ...withTags, size: flag('Measure its size') },
    reshape(repository: JsonObject | undefined, { size }, call) {
      if (size && typeof repository?.size !== 'number')
        call.note('GitLab gave no size. That takes a registry with the metadata database.');
      return repository;
    },
    show: [...repositoryRow, ...fields('path created_at size')],
  }),
  rest({
    id: 'package.registry_delete',
    tool: 'gitlab_registry_delete_repository',
    kind: 'destructive',
    description: 'Delete a container image repository with all its tags.',
    keywords,
    uses: ['package.registry_tag_delete'],
    route: `DELETE ${REPOSITORIES}/:repository_id`,
    params: inRepository,
    reshape: queued('GitLab deletes the repository in the background.'),
  }),
  rest({
    id: 'package.registry_tag_list',
    tool: 'gitlab_registry_list_tags',
    kind: 'read',
    description: 'List the tags of a container image.',
    keywords,
    route: `GET ${TAGS}`,
    params: inRepository,
    list: 'tags',
    show: fields('name'),
  }),
  rest({
    id: 'package.registry_tag_get',
    tool: 'gitlab_registry_get_tag',
    kind: 'read',
    description: 'Get one tag of a container image: its digest, size and date.',
    keywords,
    route: `GET ${TAGS}/:tag_name`,
    params: inImageTag,
    show: fields('name location digest total_size created_at'),
  }),
  rest({
    id: 'package.registry_tag_delete',
    tool: 'gitlab_registry_delete_tag',
    kind: 'destructive',
    description: 'Delete one tag of a container image.',
    keywords,
    route: `DELETE ${TAGS}/:tag_name`,
    params: inImageTag,
    // Some registries report success for a tag that never was.
    async prepare(input, call) {
      await call.gitlab.get(fillPath(`${TAGS}/:tag_name`, input));
      return {};
    },
  }),
  withRefusals(
    rest({
      id: 'package.registry_tag_delete_bulk',
      tool: 'gitlab_registry_delete_tags_bulk',
      kind: 'destructive',
      description: 'Delete many tags of a container image, by pattern and age. The tag latest is kept.',
      keywords: `${keywords} clean up prune old older than days`,
      uses: ['package.registry_tag_delete'],
      route: `DELETE ${TAGS}`,
      params: {
        ...inRepository,
        name_regex_delete: namePattern.described('RE2, for the whole name; .* for all'),
        name_regex_keep: namePattern.described('RE2, for the whole name'),
        keep_n: integer('Keep this many of the newest that match', { minimum: 0 }),
        older_than: age('Such as 1h, 7d or 1month'),
      },
      atLeastOne: [['name_regex_delete']],
      // GitLab puts its anchors round the pattern with no group, so `dev|test` would also delete `develop`.
      // For the pattern to keep, that only keeps more.
      prepare: ({ name_regex_delete: pattern }) =>
        pattern?.includes('|') ? { name_regex_delete: `(?:${pattern})` } : {},
      reshape: queued('GitLab deletes the tags in the background, and takes one such request an hour.'),
    }),
    {
      status: 400,
      says: /once an hour/,
      means: 'It takes one bulk deletion an hour for each repository. Wait, or use package.registry_tag_delete.',
    },
  ),
];
