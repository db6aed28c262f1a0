import { fields, flag, rest, text } from '../../core/action/index.js';
import { requiredId as topic_id } from '../params/id.js';
import { ADMINISTRATOR as needs } from '../params/needs.js';

const topicRow = fields('id name title total_projects_count');
const topicView = [...topicRow, 'description'];
const name = text('What projects are tagged with');
const settings = { title: text('What is shown'), description: text().keepingEmpty() };

export const topicActions = [
  rest({
    id: 'admin.topic_list',
    tool: 'gitlab_list_topics',
    kind: 'read',
    description: "List the instance's project topics, the most used first.",
    keywords: 'categories',
    route: 'GET /topics',
    params: { search: text(), without_projects: flag('Only unused ones') },
    list: 'topics',
    show: topicRow,
  }),
  rest({
    id: 'admin.topic_get',
    tool: 'gitlab_get_topic',
    kind: 'read',
    description: 'Get one project topic, with its description and how many projects have it.',
    route: 'GET /topics/:topic_id',
    params: { topic_id },
    show: topicView,
  }),
  rest({
    id: 'admin.topic_create',
    tool: 'gitlab_create_topic',
    kind: 'write',
    needs,
    description: 'Create a project topic on the instance. To give a project one, use project.update.',
    route: 'POST /topics',
    params: { name: name.required(), ...settings },
    prepare: ({ name, title = name }) => ({ title }),
    show: topicView,
  }),
  rest({
    id: 'admin.topic_update',
    tool: 'gitlab_update_topic',
    kind: 'write',
    needs,
    description: 'Rename or describe a project topic, for all projects that have it.',
    route: 'PUT /topics/:topic_id',
    params: { topic_id, name, ...settings },
    atLeastOne: [['name', ...Object.keys(settings)]],
    show: topicView,
  }),
  rest({
    id: 'admin.topic_delete',
    tool: 'gitlab_delete_topic',
    kind: 'destructive',
    needs,
    description: 'Delete a project topic, and so take it off every project.',
    route: 'DELETE /topics/:topic_id',
    params: { topic_id },
  }),
];
