import { fields, textByName, inProject, type JsonObject, rest, text } from '../../core/action/index.js';
import { ciInputs } from '../params/ci.js';
import { suggestWait } from '../families/ci-remarks.js';
import { pipelineView } from '../entities/pipeline.js';
import { requiredId } from '../params/id.js';
import { time } from '../params/time.js';

const TRIGGERS = '/projects/:project_id/triggers';
const TRIGGER = `${TRIGGERS}/:trigger_id`;

const inTrigger = { ...inProject, trigger_id: requiredId };
const triggerView = fields('id description owner.username created_at last_used expires_at');

/** GitLab refuses a value that is not a string. */
function asStrings(variables: JsonObject): JsonObject {
  const asString = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value));
  return Object.fromEntries(Object.entries(variables).map(([key, value]) => [key, asString(value ?? '')]));
}

export const triggers = [
  rest({
    id: 'pipeline.trigger_list',
    kind: 'read',
    description: "List a project's pipeline trigger tokens, without their values.",
    route: `GET ${TRIGGERS}`,
    params: inProject,
    list: 'triggers',
    show: triggerView,
    secrets: ['token'],
  }),
  rest({
    id: 'pipeline.trigger_get',
    kind: 'read',
    description: 'Get one pipeline trigger token, without its value.',
    route: `GET ${TRIGGER}`,
    params: inTrigger,
    show: triggerView,
    secrets: ['token'],
  }),
  rest({
    id: 'pipeline.trigger_create',
    kind: 'write',
    description: 'Create a trigger token, with which other systems can start pipelines. Only this shows its value.',
    route: `POST ${TRIGGERS}`,
    params: { ...inProject, description: text().required(), expires_at: time('ISO 8601').needing({ version: '17.9' }) },
    reveals: ['token'],
    show: [...triggerView, 'token'],
    secrets: ['token'],
  }),
  rest({
    id: 'pipeline.trigger_update',
    kind: 'write',
    description: "Change a pipeline trigger token's description.",
    keywords: 'rename',
    route: `PUT ${TRIGGER}`,
    params: { ...inTrigger, description: text() },
    atLeastOne: [['description']],
    show: triggerView,
    secrets: ['token'],
  }),
  rest({
    id: 'pipeline.trigger_delete',
    kind: 'destructive',
    description: 'Revoke a pipeline trigger token.',
    keywords: 'leaked',
    route: `DELETE ${TRIGGER}`,
    params: inTrigger,
  }),
  rest({
    id: 'pipeline.trigger_run',
    kind: 'write',
    description: 'Start a pipeline with a trigger token. Without one, use pipeline.create.',
    keywords: 'using build',
    uses: ['pipeline.create'],
    route: 'POST /projects/:project_id/trigger/pipeline',
    params: {
      ...inProject,
      ref: text('Branch or tag').required(),
      token: text('The trigger token').secret().required(),
      variables: textByName('Values by name').secret().encoded(asStrings),
      inputs: ciInputs.needing({ version: '17.11', instead: 'Use variables.' }),
    },
    reshape: suggestWait('pipeline'),
    show: pipelineView,
  }),
];
