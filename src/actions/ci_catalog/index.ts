import {
  choice,
  fields,
  flag,
  graphql,
  graphqlGet,
  idOrPath,
  list,
  objectId,
  text,
  under,
} from '../../core/action/index.js';

interface CatalogResource {
  full_path: string;
  versions?: { name: string }[] | null;
}

const needs = { version: '17.0' } as const;

const show = fields('id name full_path description latest_released_at verification_level star_count');
const more = fields('topics web_path usage_in_30_days:last_30_day_usage_count');

const versionView = [
  ...fields('name released_at'),
  ...under('components.nodes', 'name include_path'),
  ...under('components.nodes.inputs', 'name required default type@17.2 description@17.2 options@18.7 regex@18.7'),
];

const SORTS = ['NAME', 'LATEST_RELEASED_AT', 'CREATED', 'STAR_COUNT', 'USAGE_COUNT'];

export default [
  graphql({
    id: 'ci_catalog.list',
    tool: 'gitlab_list_catalog_resources',
    kind: 'read',
    needs,
    reach: 'mixed',
    description: 'Search the CI/CD Catalog for projects that publish reusable pipeline components.',
    keywords: 'find browse include templates reusable components available',
    query: 'ciCatalogResources',
    params: {
      search: text('In names and descriptions; at least 3 characters').matching(/\S.+\S/, 'have at least 3 characters'),
      scope: choice(['ALL', 'NAMESPACES'], 'NAMESPACES: only from your own groups'),
      sort: choice(SORTS.flatMap((key) => [`${key}_DESC`, `${key}_ASC`])),
      topics: list(text()).needing({ version: '18.1' }),
    },
    list: 'resources',
    counted: true,
    show,
    more,
  }),
  graphql({
    id: 'ci_catalog.get',
    tool: 'gitlab_get_catalog_resource',
    kind: 'read',
    needs,
    description: "Get a CI/CD Catalog project's versions and components, with each one's include path and inputs.",
    keywords: 'how to use pipeline component spec parameters inputs usage',
    query: 'ciCatalogResource',
    params: {
      full_path: idOrPath('project', "Its project's path or URL"),
      id: objectId('Ci::Catalog::Resource', 'From ci_catalog.list'),
      version: text('Whose components to show. Default: the latest').notSent(),
      with_readme: flag().notSent().needing({ version: '17.4' }),
    },
    exactlyOne: [['full_path', 'id']],
    async reshape(resource: CatalogResource, input, call) {
      const versions = resource.versions?.map(({ name }) => name) ?? [];
      const name = input.version ?? versions[0];
      if (name === undefined) return { ...resource, versions };
      const field = 'ciCatalogResource(fullPath: $path).versions(name: $name).nodes';
      const view = input.with_readme ? [...versionView, 'readme'] : versionView;
      return {
        ...resource,
        versions,
        version: await graphqlGet(call, field, { path: resource.full_path, name }, view),
      };
    },
    show: [...show, 'versions(first:10).nodes.name'],
    more,
  }),
];
