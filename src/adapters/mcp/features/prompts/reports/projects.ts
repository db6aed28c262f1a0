import { countedBy, essential, type Report } from '../report.js';
import { columns, rowsOf, timeToMerge } from '../shapes.js';
import {
  dashboard,
  inProject,
  issues,
  latestPipeline,
  mergeRequests,
  merges,
  ofProject,
  OPEN,
  paged,
} from './common.js';

const DISCUSSED = 20;

const OLDEST_FIRST = { order_by: 'updated_at', sort: 'asc' };

export default [
  {
    name: 'summarize_open_mrs',
    description: "Summarize a project's open merge requests",
    takes: 'project_id*',
    task: 'Summarize these open merge requests: which can merge now, which are blocked and on whom, and which are stale, that is idle for more than 7 days.',
    sections: [dashboard],
  },
  {
    name: 'project_health_check',
    description: "Check a project's pipelines, merge requests and branches",
    takes: 'project_id*',
    task: "Judge this project's health: its pipelines, its queue of merge requests, and branches that are merged or have been idle for 30 days. End with the three things most worth doing.",
    sections: [
      dashboard,
      latestPipeline('The latest pipeline'),
      ofProject('Recent pipelines', 'pipeline.insights'),
      ofProject(
        'Branches',
        'branch.list',
        paged(() => ({ fields: ['commit.committed_date'] })),
        columns('branches', 'name protected merged commit.committed_date'),
      ),
    ],
  },
  {
    name: 'branch_mr_summary',
    description: 'Summarize the merge requests into one branch',
    takes: 'project_id* target_branch* state=opened',
    task: 'Summarize the merge requests into this branch. Count the drafts and those with conflicts, and name those that are ready.',
    sections: [
      ofProject(
        'Merge requests',
        'merge_request.list',
        paged(({ target_branch, state }) => ({ target_branch, state, fields: ['has_conflicts'] })),
        columns(
          'merge_requests',
          'iid title state draft has_conflicts detailed_merge_status author.username updated_at',
        ),
      ),
    ],
  },
  {
    name: 'project_activity_report',
    description: 'Report what happened in a project lately',
    takes: 'project_id* days=7',
    task: 'Report what happened in this project in the period: what was merged, who was active, and what is still open.',
    sections: [
      merges('merge_request.list', inProject),
      ofProject('Events', 'user.event_list_project', ({ eve }) => ({
        after: eve,
        ...countedBy('action_name', 'author_username'),
      })),
      ofProject('Open merge requests', 'merge_request.list', () => ({ ...OPEN, ...countedBy('author') })),
      ofProject('All issues', 'issue.statistics_get_project'),
    ],
  },
  {
    name: 'mr_discussion_health',
    description: 'Find open merge requests with unresolved threads',
    takes: 'project_id*',
    task: 'Tell which of these merge requests are held up by unresolved threads, the worst first, and who should act. mr_review.discussion_list has the threads.',
    sections: [
      ofProject(
        'The latest open merge requests',
        'merge_request.list',
        () => ({ ...OPEN, order_by: 'updated_at', per_page: DISCUSSED }),
        columns('merge_requests', 'iid title author.username reviewers.username updated_at'),
      ),
      {
        ...essential(
          ofProject(
            'Unresolved threads',
            'mr_review.discussion_list',
            () => ({ unresolved: true, ...countedBy('individual_note') }),
            ({ counted }) => ({ unresolved: counted }),
          ),
        ),
        each: (lead) => rowsOf(lead, 'merge_requests').map(({ iid }) => ({ merge_request_iid: iid })),
      },
    ],
  },
  {
    name: 'unassigned_items',
    description: 'List open work that nobody is assigned to',
    takes: 'project_id*',
    task: 'List the open work that has no assignee, the most urgent first by its labels, milestone and due date.',
    sections: [
      issues('Issues', () => ({ ...OPEN, assignee_id: 'None' })),
      mergeRequests('Merge requests', () => ({ ...OPEN, assignee_id: 'None' })),
    ],
  },
  {
    name: 'stale_items_report',
    description: 'List open work that nobody has touched for a while',
    takes: 'project_id* stale_days=14',
    task: 'Group this untouched work into what to close, what to remind someone of, and what to plan again. Change nothing until I ask.',
    sections: [
      issues('Issues', ({ since }) => ({ ...OPEN, updated_before: since, ...OLDEST_FIRST })),
      mergeRequests('Merge requests', ({ since }) => ({ ...OPEN, updated_before: since, ...OLDEST_FIRST })),
    ],
  },
  {
    name: 'merge_velocity',
    description: 'Tell how many merge requests are merged, and how fast',
    takes: 'project_id* days=30',
    task: 'Report the merges per week, the mean and median time from opening to merge, and what the slowest have in common.',
    sections: [merges('merge_request.list', inProject, timeToMerge)],
  },
  {
    name: 'milestone_progress',
    description: 'Tell how far milestones are. By default all active ones',
    takes: 'project_id* milestone',
    task: 'For each of these milestones, give the share of its issues that is closed, its open merge requests and the days left, and say whether it is late or at risk.',
    sections: [
      ofProject('Milestones', 'project.milestone_list', ({ milestone }) => ({
        title: milestone,
        state: milestone ? undefined : 'active',
        include_ancestors: true,
      })),
      {
        ...ofProject('Their issues', 'issue.statistics_get_project'),
        each: (lead) => rowsOf(lead, 'milestones').map(({ title }) => ({ milestone: title })),
      },
      ofProject('Open merge requests', 'merge_request.list', ({ milestone }) => ({
        ...OPEN,
        milestone,
        ...countedBy('milestone'),
      })),
    ],
  },
  {
    name: 'label_distribution',
    description: "Tell how a project's labels are used",
    takes: 'project_id*',
    task: 'Tell how these labels are used: the most used, the unused, and those that mean the same.',
    sections: [
      ofProject(
        'Labels',
        'project.label_list',
        paged(() => ({ with_counts: true })),
        columns('labels', 'name open_issues_count closed_issues_count open_merge_requests_count'),
      ),
    ],
  },
] satisfies Report[];
