import {
  type Action,
  ActionError,
  type Call,
  choice,
  confirmAny,
  date,
  fillPath,
  flag,
  integer,
  type JsonObject,
  list,
  type Params,
  quote,
  rest,
  type Route,
  text,
} from '../../core/action/index.js';
import { type Milestone, milestoneRowView } from '../entities/milestone.js';
import { issueRowView } from '../entities/issue.js';
import { mergeRequestRowView } from '../entities/merge-request.js';
import { findByName, milestoneTitle, withInheritedMilestones } from '../params/by-name.js';
import { lossOf } from '../overwrite/loss.js';
import { pastTime } from '../params/time.js';
import { type Container, namer, type Prefixes } from './containers.js';

const savedView = [...milestoneRowView, 'web_url'];

interface MilestoneFamily extends Prefixes {
  /** Further parameters of the list. */
  readonly filters?: Params;
}

/** GitLab lists a milestone's issues by its title, and reads these as "with no milestone" and the like. */
const FILTER_WORDS = /^(none|any|(no|any) milestone|#upcoming|#started)$/i;

/** People see a milestone's `iid`, in its URL; GitLab's routes take its `id`. It is looked up once in a call. */
export function findMilestone({ noun, route }: Container, input: JsonObject, call: Call): Promise<Milestone> {
  const iid = input.milestone_iid as number;
  const milestones = fillPath(`${route}/milestones`, input);
  return call.once(`${milestones} ${iid}`, async () => {
    const rows = await call.gitlab.page<Milestone>(milestones, { iids: [iid] });
    const milestone = rows.find((row) => row.iid === iid);
    if (milestone?.id !== undefined) return milestone;
    const advice = 'List the milestones and use the iid, not the id. An inherited milestone belongs to its own group.';
    throw new ActionError('input', `This ${noun} has no milestone with the iid ${iid}. ${advice}`);
  });
}

export function oneMilestone(container: Container): {
  params: Params;
  exactlyOne: string[][];
  prepare: (input: JsonObject, call: Call) => Promise<JsonObject>;
} {
  const milestone_iid = integer('The number in its URL: iid, not id', { minimum: 1 }).notSent();
  const milestone = milestoneTitle.standingFor('milestone_iid').resolving(async (title, { call, input }) => {
    const own = await findByName<Milestone>(
      call,
      {
        noun: `${container.noun} milestone`,
        path: fillPath(`${container.route}/milestones`, input),
        field: 'title',
        identify: ({ iid }) => `milestone_iid: ${iid}`,
      },
      title,
    );
    return own.iid;
  });
  return {
    params: { ...container.params, milestone_iid, milestone },
    exactlyOne: [['milestone_iid', 'milestone']],
    prepare: async (input, call) => ({ milestone_id: (await findMilestone(container, input, call)).id }),
  };
}

/** The route that lists what is in a milestone. A group milestone's own route leaves out the subgroups. */
function contentsOf(
  container: Container,
  list: 'issues' | 'merge_requests',
): ReturnType<typeof oneMilestone> & { route: Route; list: string; fixed?: JsonObject } {
  const isGroup = container.noun === 'group';
  return {
    ...oneMilestone(container),
    route: `GET ${container.route}${isGroup ? '' : '/milestones/:milestone_id'}/${list}`,
    list,
    ...(isGroup && { fixed: { non_archived: false } }),
    async prepare(input, call) {
      const { id, title = '' } = await findMilestone(container, input, call);
      if (!FILTER_WORDS.test(title)) return isGroup ? { milestone: title } : { milestone_id: id };
      throw new ActionError(
        'failed',
        `GitLab cannot list by the title ${quote(title)}, which is a filter word. Rename the milestone.`,
      );
    },
  };
}

export function milestoneActions(container: Container, family: MilestoneFamily): Action[] {
  const { noun, route, params } = container;
  const named = namer(family);
  const one = oneMilestone(container);
  const changes = {
    title: text(),
    description: text().keepingEmpty(),
    start_date: date(),
    due_date: date(),
    state_event: choice(['close', 'activate']),
  };
  return [
    rest({
      ...named('list'),
      kind: 'read',
      description: `List a ${noun}'s milestones.`,
      keywords: 'sprints roadmap upcoming',
      route: `GET ${route}/milestones`,
      params: {
        ...params,
        state: choice(['active', 'closed', 'all']),
        title: text('Exact title'),
        search: text('In the title or description'),
        iids: list(integer()),
        include_ancestors: flag("Also the parent groups' milestones; GitLab then ignores iids"),
        updated_after: pastTime('ISO 8601'),
        updated_before: pastTime('ISO 8601'),
        ...family.filters,
      },
      prepare: async ({ include_ancestors }, call) =>
        include_ancestors ? { include_ancestors: undefined, ...(await withInheritedMilestones(call)) } : {},
      reshape: checkedRows,
      list: 'milestones',
      show: milestoneRowView,
    }),
    rest({
      ...named('get'),
      ...one,
      kind: 'read',
      description: `Get one ${noun} milestone, with its description and dates.`,
      route: `GET ${route}/milestones/:milestone_id`,
      show: [...savedView, 'description', 'expired'],
    }),
    rest({
      ...named('create'),
      kind: 'write',
      description: `Create a ${noun} milestone.`,
      keywords: 'new sprint plan',
      route: `POST ${route}/milestones`,
      params: { ...params, title: text().required(), description: text(), start_date: date(), due_date: date() },
      show: savedView,
    }),
    rest({
      ...named('update'),
      ...one,
      kind: 'write',
      description: `Close or reopen a ${noun} milestone, or change its title, description or dates.`,
      keywords: 'edit rename deadline due postpone',
      route: `PUT ${route}/milestones/:milestone_id`,
      params: { ...one.params, ...changes },
      atLeastOne: [Object.keys(changes)],
      confirms: true,
      async prepare(input, call) {
        const { id, description } = await findMilestone(container, input, call);
        if (input.description !== undefined)
          await confirmAny(call, [await lossOf('the description', description ?? '', input.description)]);
        return { milestone_id: id };
      },
      explain: {
        400: (input) => (input.state_event ? 'GitLab applies state_event first, so that part may stand.' : ''),
      },
      show: savedView,
    }),
    rest({
      ...named('delete'),
      ...one,
      kind: 'destructive',
      description: `Delete a ${noun} milestone. Its issues and merge requests stay.`,
      route: `DELETE ${route}/milestones/:milestone_id`,
      async reshape(_body, input, call) {
        const { iid, title } = await findMilestone(container, input, call);
        return { status: 'success', message: `Deleted the ${noun}'s own milestone.`, iid, title };
      },
    }),
    rest({
      ...named('issues'),
      ...contentsOf(container, 'issues'),
      kind: 'read',
      description: `List the issues in a ${noun} milestone.`,
      show: ['project_id', ...issueRowView],
    }),
    rest({
      ...named('merge_requests'),
      ...contentsOf(container, 'merge_requests'),
      kind: 'read',
      description: `List the merge requests in a ${noun} milestone.`,
      show: ['project_id', ...mergeRequestRowView],
    }),
  ];
}

async function checkedRows(rows: Milestone[] | undefined, input: JsonObject, call: Call): Promise<unknown> {
  if (!Array.isArray(rows)) return rows;
  if (rows.length > 0 && (input.include_ancestors || input.include_parent_milestones || input.include_descendants)) {
    call.note(
      "Each owner counts its own iids. Give a row's iid only with that row's group_id, to group.group_milestone_*, or its project_id, to project.milestone_*.",
    );
  }
  const { search_title: words = '', containing_date: day } = input as Record<string, string | undefined>;
  if (!(words || day) || (await call.gitlabHas({ version: '16.7' }))) return rows;
  call.note(
    'This GitLab may ignore search_title and containing_date, so each page is filtered here. Totals may count more.',
  );
  return rows.filter(
    ({ title = '', start_date: start, due_date: due }) =>
      title.toLowerCase().includes(words.toLowerCase()) &&
      (!day || (Boolean(start ?? due) && (start ?? day) <= day && day <= (due ?? day))),
  );
}
