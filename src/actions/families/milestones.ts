import {
  type Action,
  ActionError,
  type Call,
  choice,
  fillPath,
  flag,
  integer,
  type JsonObject,
  list,
  type Params,
  rest,
  text,
} from '../../core/action/index.js';
import { type Milestone, milestoneRowView } from '../entities/milestone.js';
import { issueRowView } from '../entities/issue.js';
import { mergeRequestRowView } from '../entities/merge-request.js';
import type { Container } from './containers.js';

const savedView = [...milestoneRowView, 'web_url'];

export interface MilestoneFamily {
  /** What the ids start with, before `_list` and the rest. */
  readonly id: string;
  /** What the tools' names start with. */
  readonly tool: string;
  /** Further parameters of the list. */
  readonly filters?: Params;
}

/** People see a milestone's `iid`, in its URL; GitLab's routes take its `id`. */
export function oneMilestone({ noun, route, params }: Container): {
  params: Params;
  prepare: (input: JsonObject, call: Call) => Promise<JsonObject>;
} {
  const milestone_iid = integer('The number in its URL: iid, not id', { minimum: 1 }).required().notSent();
  return {
    params: { ...params, milestone_iid },
    async prepare(input, call) {
      const iid = input.milestone_iid as number;
      const rows = await call.gitlab.page<Milestone>(fillPath(`${route}/milestones`, input), { iids: [iid] });
      const id = rows.find((row) => row.iid === iid)?.id;
      if (id !== undefined) return { milestone_id: id };
      const advice =
        'List the milestones and use the iid, not the id. An inherited milestone belongs to its own group.';
      throw new ActionError('input', `This ${noun} has no milestone with the iid ${iid}. ${advice}`);
    },
  };
}

export function milestoneActions(container: Container, family: MilestoneFamily): Action[] {
  const { noun, route, params } = container;
  const named = (name: string): { id: string; tool: string } => ({
    id: `${family.id}_${name}`,
    tool: `${family.tool}_${name}`,
  });
  const one = oneMilestone(container);
  const date = text('YYYY-MM-DD');
  const changes = {
    title: text(),
    description: text().keepingEmpty(),
    start_date: date.keepingEmpty(),
    due_date: date.keepingEmpty(),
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
        updated_after: text('ISO 8601'),
        updated_before: text('ISO 8601'),
        ...family.filters,
      },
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
      keywords: 'new sprint',
      route: `POST ${route}/milestones`,
      params: { ...params, title: text().required(), description: text(), start_date: date, due_date: date },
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
      show: savedView,
    }),
    rest({
      ...named('delete'),
      ...one,
      kind: 'destructive',
      description: `Delete a ${noun} milestone. Its issues and merge requests stay.`,
      route: `DELETE ${route}/milestones/:milestone_id`,
    }),
    rest({
      ...named('issues'),
      ...one,
      kind: 'read',
      description: `List the issues in a ${noun} milestone.`,
      route: `GET ${route}/milestones/:milestone_id/issues`,
      list: 'issues',
      show: ['project_id', ...issueRowView],
    }),
    rest({
      ...named('merge_requests'),
      ...one,
      kind: 'read',
      description: `List the merge requests in a ${noun} milestone.`,
      route: `GET ${route}/milestones/:milestone_id/merge_requests`,
      list: 'merge_requests',
      show: ['project_id', ...mergeRequestRowView],
    }),
  ];
}
