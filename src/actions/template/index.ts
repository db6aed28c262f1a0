import { choice, flag, inProject, rest, text, withoutTopic } from '../../core/action/index.js';
import { templateGetter } from '../families/template-getter.js';
import { templateActions, templateRow } from '../families/templates.js';
import { lintActions } from './lint.js';

const ofType = {
  ...inProject,
  template_type: choice([
    'issues',
    'merge_requests',
    'dockerfiles',
    'gitignores',
    'gitlab_ci_ymls',
    'licenses',
  ]).required(),
};

export default [
  ...withoutTopic(lintActions),
  ...templateActions({ name: 'ci_yml', collection: 'gitlab_ci_ymls', noun: '.gitlab-ci.yml', exampleKey: 'Python' }),
  ...templateActions({ name: 'dockerfile', collection: 'dockerfiles', noun: 'Dockerfile', exampleKey: 'Golang' }),
  ...templateActions({ name: 'gitignore', collection: 'gitignores', noun: '.gitignore', exampleKey: 'Node' }),
  ...templateActions({
    name: 'license',
    collection: 'licenses',
    noun: 'open source license',
    exampleKey: 'mit',
    filters: { popular: flag() },
    placeholders: { project: text('Name to write into the text').namingNoPlace(), fullname: text('Copyright holder') },
  }),
  rest({
    id: 'template.project_template_list',
    tool: 'gitlab_list_project_templates',
    kind: 'read',
    description:
      "List a project's issue or merge request description templates, or the file templates that it can use.",
    route: 'GET /projects/:project_id/templates/:template_type',
    params: ofType,
    list: 'templates',
    show: templateRow,
  }),
  templateGetter({
    id: 'template.project_template_get',
    tool: 'gitlab_get_project_template',
    description: "Get the text of one of a project's issue, merge request or file templates.",
    route: 'GET /projects/:project_id/templates/:template_type/:key',
    params: { ...ofType, key: text('As listed').required() },
  }),
];
