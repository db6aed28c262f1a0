import {
  commaList,
  confirmAny,
  date,
  fields,
  fillPath,
  flag,
  inIssue,
  inProject,
  integer,
  markdown,
  rest,
  storedAt,
  text,
} from '../../core/action/index.js';
import { assignment, commonChanges, rivalAssignees, stateAliases } from '../params/issuable.js';
import { changedPeople } from '../params/people-changes.js';
import { numericId } from '../params/lookups.js';
import { confirmWiderAudience } from '../params/audience.js';
import { editedDescription, editsParam } from '../edit/text-edits.js';
import { lossOf } from '../overwrite/loss.js';
import { issue } from '../families/parents.js';
import { issueType } from '../params/issue-lists.js';
import { type Issue, issueView } from '../entities/issue.js';
import { time } from '../params/time.js';

const detailView = [
  ...issueView,
  ...fields('issue_type user_notes_count merge_requests_count closed_at closed_by.username moved_to_id'),
];
const changedView = [
  ...issueView.filter((field) => field !== 'description'),
  ...fields('issue_type discussion_locked'),
];

const tiered = {
  issue_type: issueType.needing({ tier: 'Ultimate' }, ['test_case']),
  weight: integer().needing({ tier: 'Premium' }),
  epic_id: integer().needing({ tier: 'Premium' }),
};

const changes = {
  title: text(),
  ...commonChanges,
  ...editsParam,
  confidential: flag(),
  due_date: date('YYYY-MM-DD; "" clears'),
  ...tiered,
};

export default [
  rest({
    id: 'issue.create',
    everyday: true,
    kind: 'write',
    description: 'Create an issue.',
    keywords: 'open file report new bug ticket task incident log raise submit make',
    usesWith: { merge_request_to_resolve_discussions_of: 'mr_review.discussion_resolve' },
    route: 'POST /projects/:project_id/issues',
    params: {
      ...inProject,
      title: text().required(),
      description: markdown(),
      labels: commaList('Unknown labels are created'),
      ...assignment,
      assignee_id: integer(),
      confidential: flag(),
      due_date: date(),
      ...tiered,
      created_at: time('ISO 8601; owners only'),
      merge_request_to_resolve_discussions_of: integer('Merge request number'),
      discussion_to_resolve: text(),
    },
    atMostOne: [rivalAssignees],
    show: issueView,
  }),

  rest({
    id: 'issue.get',
    everyday: true,
    kind: 'read',
    description: 'Get an issue by its number, with description, state, labels and assignees.',
    keywords: 'read show details ticket bug status',
    route: `GET ${issue.path}`,
    params: inIssue,
    show: detailView,
  }),
  rest({
    id: 'issue.get_by_id',
    kind: 'read',
    description: 'Get an issue by its instance-wide id, not its number. For administrators only.',
    keywords: 'global',
    route: 'GET /issues/:issue_id',
    reach: 'mixed',
    params: { issue_id: integer().required() },
    show: detailView,
  }),
  rest({
    id: 'issue.update',
    everyday: true,
    kind: 'write',
    description:
      'Edit an issue: close or reopen it, assign it, or change its title, description, labels, milestone or due date.',
    keywords:
      'rename add remove label unassign lock confidential weight ticket bug resolve put milestone done triage prioritize reassign duplicate tag move',
    aliases: stateAliases('issue'),
    route: `PUT ${issue.path}`,
    params: { ...inIssue, ...changes },
    atLeastOne: [Object.keys(changes)],
    atMostOne: [['description', 'edits'], rivalAssignees],
    confirms: true,
    async prepare({ description, edits, confidential, ...input }, call) {
      const own = fillPath(issue.path, input);
      const edited = {
        ...(await changedPeople(call, own, input)),
        ...(edits && { description: await editedDescription(call, own, edits, input) }),
      };
      if (description === undefined && confidential !== false) return edited;
      const stored = await storedAt<Issue>(call, own);
      const reveals = confidential === false && stored !== undefined && stored.confidential !== false;
      await confirmAny(call, [
        reveals && "show a confidential issue and its comments to all who can see the project's issues",
        !edits &&
          description !== undefined &&
          (await lossOf('the description', stored?.description ?? '', description)),
      ]);
      return edited;
    },
    show: changedView,
  }),
  rest({
    id: 'issue.delete',
    kind: 'destructive',
    description: 'Delete an issue for good.',
    keywords: 'remove permanently ticket erase',
    route: `DELETE ${issue.path}`,
    params: inIssue,
  }),
  rest({
    id: 'issue.move',
    kind: 'write',
    description: 'Move an issue to another project, where it gets a new number. The original is closed.',
    keywords: 'transfer ticket wrong project belongs',
    route: `POST ${issue.path}/move`,
    params: { ...inIssue, to_project_id: inProject.project_id },
    confirms: true,
    async prepare({ project_id, to_project_id }, call) {
      // This route takes only a number.
      const id = await numericId(call, 'projects', to_project_id);
      await confirmWiderAudience(call, 'the issue and its comments', 'issues_access_level', project_id, to_project_id);
      return { to_project_id: id };
    },
    show: changedView,
  }),
  rest({
    id: 'issue.reorder',
    kind: 'write',
    description: "Change an issue's place in manually sorted lists and boards.",
    keywords: 'rank position prioritize move above below top put bottom backlog first',
    route: `PUT ${issue.path}/reorder`,
    params: {
      ...inIssue,
      move_after_id: integer('id (not number) of the issue that should come after this one'),
      move_before_id: integer('id (not number) of the issue that should come before this one'),
    },
    atLeastOne: [['move_after_id', 'move_before_id']],
    show: fields('id iid title web_url'),
  }),
];
