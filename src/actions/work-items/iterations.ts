// Iterations and their cadences. REST only lists iterations.
import {
  ActionError,
  type Call,
  collect,
  date,
  fields,
  flag,
  globalId,
  graphql,
  graphqlAll,
  graphqlGet,
  inGroup,
  integer,
  type JsonObject,
  listed,
  objectId,
  text,
} from '../../core/action/index.js';

interface Cadence {
  id: number;
  title: string;
  automatic?: boolean | null;
}

const needs = { tier: 'Premium', role: 'Planner' } as const;
const CADENCES = 'group(fullPath: $group_id).iterationCadences';

const iterationView = fields(
  'id iid title state start_date due_date web_url iteration_cadence.id iteration_cadence.title',
);
const cadenceView = fields('id title automatic active start_date duration_in_weeks iterations_in_advance roll_over');

const ofGroup = { group_id: inGroup.group_id.sentAs('group_path') };
const ownedByGroup = { group_id: inGroup.group_id.notSent() };
const iteration_id = objectId('Iteration', 'Its id, not its iid').required().sentAs('id');
const cadence_id = objectId('Iterations::Cadence');
const day = date().matching(/./, 'be a date, as it cannot be cleared');

const cadenceSettings = {
  description: text().keepingEmpty(),
  automatic: flag('GitLab schedules its iterations; needs start_date, duration_in_weeks and iterations_in_advance'),
  start_date: day,
  duration_in_weeks: integer(undefined, { minimum: 1, maximum: 4 }),
  iterations_in_advance: integer(undefined, { minimum: 1, maximum: 10 }),
  roll_over: flag('Move open issues on to the next iteration'),
  active: flag(),
};

/** The mutations take an id alone, so one of another group would be changed as well. */
async function checkIteration(input: { group_id: string; iteration_id: string }, call: Call): Promise<JsonObject> {
  const values = { group_id: input.group_id, id: globalId('Iteration', input.iteration_id), include_ancestors: false };
  await graphqlGet(call, 'group(fullPath: $group_id).iterations.nodes', values, fields('id'));
  return {};
}

async function checkCadence(input: { group_id: string; cadence_id: string }, call: Call): Promise<JsonObject> {
  const values = { group_id: input.group_id, id: globalId('Iterations::Cadence', input.cadence_id) };
  await graphqlGet(call, `${CADENCES}.nodes`, values, fields('id'));
  return {};
}

/** Only a cadence that GitLab does not schedule takes iterations by hand. */
async function onlyManualCadence(call: Call, group_id: string): Promise<string> {
  const manual = await collect(graphqlAll(call, CADENCES, { group_id, automatic: false }, fields<Cadence>('id title')));
  if (manual.length === 1) return String(manual[0]!.id);
  const named = manual.map(({ id, title }) => `${id} (${title})`);
  throw new ActionError(
    'input',
    manual.length === 0
      ? `${group_id} has no cadence that takes iterations by hand. Make one with issue.iteration_cadence_create.`
      : `Give cadence_id, one of: ${listed(named, 20)}.`,
  );
}

export const iterationWriteActions = [
  graphql({
    id: 'issue.iteration_create',
    kind: 'write',
    needs,
    description: 'Create an iteration (sprint) in a group, in a cadence that is scheduled by hand.',
    keywords: 'new sprint timebox plan start',
    mutation: 'iterationCreate(iterationCreateInput).iteration',
    params: {
      ...ofGroup,
      start_date: day.required(),
      due_date: day.required(),
      title: text(),
      description: text(),
      cadence_id: cadence_id.described("By default the group's only manual cadence").sentAs('iterations_cadence_id'),
    },
    async prepare({ group_id, cadence_id }, call) {
      if (cadence_id !== undefined) await checkCadence({ group_id, cadence_id }, call);
      return { cadence_id: cadence_id ?? (await onlyManualCadence(call, group_id)) };
    },
    show: iterationView,
  }),
  graphql({
    id: 'issue.iteration_update',
    kind: 'write',
    needs,
    description: "Change an iteration's title, description or dates. In an automatic cadence, only its description.",
    keywords: 'edit rename extend reschedule sprint',
    mutation: 'updateIteration.iteration',
    params: {
      ...ofGroup,
      iteration_id,
      title: text(),
      description: text().keepingEmpty(),
      start_date: day,
      due_date: day,
    },
    atLeastOne: [['title', 'description', 'start_date', 'due_date']],
    prepare: checkIteration,
    show: iterationView,
  }),
  graphql({
    id: 'issue.iteration_delete',
    kind: 'destructive',
    needs,
    description: 'Delete an iteration of a manual cadence. Its issues stay, without an iteration.',
    keywords: 'remove sprint',
    mutation: 'iterationDelete',
    params: { ...ownedByGroup, iteration_id },
    prepare: checkIteration,
  }),
  graphql({
    id: 'issue.iteration_cadence_list',
    kind: 'read',
    needs: { tier: 'Premium' },
    description: "List a group's iteration cadences: the schedules that its sprints follow.",
    query: CADENCES,
    params: { ...inGroup, title: text(), automatic: flag(), active: flag() },
    list: 'cadences',
    show: cadenceView,
    more: fields('description'),
  }),
  graphql({
    id: 'issue.iteration_cadence_create',
    kind: 'write',
    needs,
    description: 'Create an iteration cadence in a group: a series of sprints, scheduled by GitLab or by hand.',
    keywords: 'new recurring sprint schedule biweekly',
    mutation: 'iterationCadenceCreate.iterationCadence',
    params: { ...ofGroup, title: text().required(), ...cadenceSettings },
    prepare: ({ automatic, active = true, duration_in_weeks }) => ({
      automatic: automatic ?? duration_in_weeks !== undefined,
      active,
    }),
    show: cadenceView,
  }),
  graphql({
    id: 'issue.iteration_cadence_update',
    kind: 'write',
    needs,
    description: "Change an iteration cadence's title or schedule. GitLab then moves its upcoming iterations.",
    keywords: 'edit sprint length roll over',
    mutation: 'iterationCadenceUpdate.iterationCadence',
    params: { ...ownedByGroup, cadence_id: cadence_id.required().sentAs('id'), title: text(), ...cadenceSettings },
    atLeastOne: [['title', ...Object.keys(cadenceSettings)]],
    prepare: checkCadence,
    show: cadenceView,
  }),
  graphql({
    id: 'issue.iteration_cadence_delete',
    kind: 'destructive',
    needs,
    description: 'Delete an iteration cadence with all of its iterations.',
    keywords: 'remove sprint schedule',
    mutation: 'iterationCadenceDestroy',
    params: { ...ownedByGroup, cadence_id: cadence_id.required().sentAs('id') },
    prepare: checkCadence,
  }),
];
