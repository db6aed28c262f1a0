import { countedBy, type Report, section } from '../report.js';
import { byAuthor, rowsOf } from '../shapes.js';
import { inGroup, memberRows, mergeRequestRows, merges, ofGroup, OPEN, paged } from './common.js';

const LIST = 'merge_request.list_group';

const members = ofGroup('Members', 'group.members', paged(), memberRows);

export default [
  {
    name: 'team_overview',
    description: 'Tell what each member of a group has open, reviews and has merged',
    takes: 'group_id* days=7',
    task: "Make a table of this group's active members: open merge requests, open reviews, and merges in the period. Point out an uneven load. Counts are no measure of a person's worth.",
    sections: [
      ofGroup('Open merge requests', LIST, () => ({ ...OPEN, ...countedBy('author', 'reviewers') })),
      merges(LIST, inGroup, byAuthor),
      members,
    ],
  },
  {
    name: 'group_mr_dashboard',
    description: "Show a group's merge requests by project, with what blocks them",
    takes: 'group_id* state=opened target_branch',
    task: "Show this group's merge requests by project. For open ones, say what blocks each and whom it waits on.",
    sections: [
      ofGroup('How many', LIST, ({ state, target_branch }) => ({ state, target_branch, ...countedBy('state') })),
      section('Open ones', 'merge_request.dashboard', ({ group_id, state, target_branch }) =>
        /^open/i.test(state!) ? { group_id, target_branch } : undefined,
      ),
      section(
        'The latest',
        LIST,
        ({ group_id, state, target_branch }) =>
          /^open/i.test(state!) ? undefined : { group_id, state, target_branch, per_page: 100 },
        mergeRequestRows,
      ),
    ],
  },
  {
    name: 'reviewer_workload',
    description: 'Tell how reviews are spread over a group',
    takes: 'group_id*',
    task: 'Tell how the open reviews are spread over this group, and how many merge requests have no reviewer (null). Suggest who could take some from whom.',
    sections: [ofGroup('Open reviews', LIST, () => ({ ...OPEN, ...countedBy('reviewers') })), members],
  },
  {
    name: 'weekly_team_recap',
    description: "Write a recap of a group's week",
    takes: 'group_id* days=7',
    task: 'Write a short recap of the period for this team: what was merged, by theme, and what is still open.',
    sections: [
      merges(LIST, inGroup),
      ofGroup('Open merge requests', LIST, () => ({ ...OPEN, ...countedBy('draft') })),
      ofGroup('All issues', 'issue.statistics_get_group'),
    ],
  },
  {
    name: 'group_milestone_progress',
    description: "Tell how far a group's active milestones are",
    takes: 'group_id*',
    task: 'For each of these milestones, give the share of its issues that is closed and the days left, and say whether it is late or at risk.',
    sections: [
      ofGroup('Milestones', 'group.group_milestone_list', () => ({ state: 'active' })),
      {
        ...ofGroup('Their issues', 'issue.statistics_get_group'),
        each: (lead) => rowsOf(lead, 'milestones').map(({ title }) => ({ milestone: title })),
      },
    ],
  },
] satisfies Report[];
