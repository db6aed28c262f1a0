// The main epic actions for a GitLab whose epics are not work items. Only their parameters and their runs are used.
import {
  type Action,
  ActionError,
  type Call,
  choice,
  fields,
  flag,
  graphql,
  graphqlGet,
  integer,
  type JsonObject,
  list,
  markdown,
  rest,
  text,
} from '../../core/action/index.js';
import { editsParam } from '../edit/text-edits.js';
import {
  flatLegacyEpic,
  flatLegacyItem,
  legacyEpicDetails,
  legacyEpicView,
  type LegacyItem,
  legacyRowView,
} from '../entities/legacy-epic.js';
import { REFERENCE, type WorkItem } from '../entities/work-item.js';
import { day, warnOfDropped } from './attributes.js';
import { issueByNumber } from './children.js';
import { checkedDescription } from './items.js';
import { inItem, LEGACY_EPIC, named, storedItem } from './kinds.js';
import { legacyEpicFilters } from './lists.js';
import { itemNoteActions } from './notes.js';

const about = (name: string): ReturnType<typeof named> & { description: string } => ({
  ...named(LEGACY_EPIC, name, ''),
  description: `The fallback for ${name}.`,
});

const epic = inItem(LEGACY_EPIC);
const group = { full_path: LEGACY_EPIC.place.sentAs('group_path') };
const sentEpic = { ...group, epic_iid: integer().required().sentAs('iid') };

/** These mutations take a label's number, not its global id. */
const labelIds = list(text()).repliedAs(null);

const attributes = {
  title: text(),
  description: markdown().keepingEmpty(),
  confidential: flag(),
  color: text(),
  start_date: day.sentAs('start_date_fixed'),
  due_date: day.sentAs('due_date_fixed'),
};

/** Without these, GitLab goes on using the dates of the milestones. */
const fixedDates = ({ start_date, due_date }: JsonObject): JsonObject => ({
  start_date_is_fixed: start_date === undefined ? undefined : true,
  due_date_is_fixed: due_date === undefined ? undefined : true,
});

const writing = {
  kind: 'write',
  show: [...legacyRowView, ...legacyEpicDetails, 'labels.nodes.id'] as typeof legacyRowView,
  reshape(raw: LegacyItem, input: JsonObject, call: Call): WorkItem {
    const item = flatLegacyEpic(raw);
    if (!input.quick_actions) warnOfDropped(input, item, raw.labels?.map(({ id }) => String(id)) ?? [], call);
    return item;
  },
} as const;

const issue = {
  child_project_path: issueByNumber.child_project_path.sentAs('project_path'),
  child_iid: issueByNumber.child_iid.encoded(String),
};

async function epicOfIssue({ child_project_path, child_iid }: JsonObject, call: Call): Promise<string | undefined> {
  const field = 'project(fullPath: $child_project_path).issue(iid: $child_iid)';
  const view = fields<{ epic?: { reference?: string } | null }>(`id epic.id epic.${REFERENCE}`);
  const found = await graphqlGet(call, field, { child_project_path, child_iid }, view);
  return found.epic?.reference;
}

export const legacyEpicActions: Action[] = [
  graphql({
    ...about('list'),
    kind: 'read',
    query: 'group(fullPath: $full_path).epics',
    params: { full_path: LEGACY_EPIC.place, ...legacyEpicFilters },
    // Unlike a list of work items, this one would include the subgroups.
    prepare: ({ include_descendants = false, sort }) => ({
      include_descendants,
      sort: sort?.replace(/^(CREATED|UPDATED)/, '$1_AT'),
    }),
    list: 'epics',
    counted: true,
    show: legacyRowView,
    more: [...legacyEpicDetails, 'description'],
    reshape: flatLegacyEpic,
  }),
  graphql({
    ...about('get'),
    kind: 'read',
    query: LEGACY_EPIC.field,
    params: epic,
    show: legacyEpicView,
    more: fields('upvotes downvotes'),
    reshape: flatLegacyEpic,
  }),
  graphql({
    ...about('create'),
    ...writing,
    mutation: 'createEpic.epic',
    params: { ...group, ...attributes, label_ids: labelIds.sentAs('add_label_ids') },
    prepare: fixedDates,
  }),
  graphql({
    ...about('update'),
    ...writing,
    mutation: 'updateEpic.epic',
    params: {
      ...sentEpic,
      ...attributes,
      ...editsParam,
      state_event: choice(['CLOSE', 'REOPEN']),
      add_label_ids: labelIds,
      remove_label_ids: labelIds,
    },
    prepare: async (input, call) => ({
      ...fixedDates(input),
      description: await checkedDescription(call, await storedItem(call, LEGACY_EPIC, input), input),
    }),
  }),
  rest({ ...about('delete'), kind: 'destructive', route: 'DELETE /groups/:full_path/epics/:epic_iid', params: epic }),
  graphql({
    ...about('issue_list'),
    kind: 'read',
    query: `${LEGACY_EPIC.field}.issues`,
    params: epic,
    prepare(_input, call) {
      call.note('On this GitLab, child epics are not in this list. group.epic_get_links has them.');
      return {};
    },
    list: 'issues',
    counted: true,
    show: [...legacyRowView, 'assignees.nodes.username'] as typeof legacyRowView,
    more: fields('confidential author.username created_at closed_at web_url milestone.title weight description'),
    reshape: flatLegacyItem,
  }),
  graphql({
    ...about('issue_assign'),
    kind: 'write',
    mutation: 'epicAddIssue.epicIssue',
    params: { ...sentEpic, ...issue, child_iid: issue.child_iid.sentAs('issue_iid') },
    async prepare(input, call) {
      const before = await epicOfIssue(input, call);
      if (before && before !== (await storedItem(call, LEGACY_EPIC, input)).reference)
        call.note(`The issue was under ${before} before.`);
      return {};
    },
    show: legacyRowView,
    reshape: flatLegacyItem,
  }),
  graphql({
    ...about('issue_remove'),
    kind: 'destructive',
    mutation: 'issueSetEpic.issue',
    params: { ...epic, ...issue, child_iid: issue.child_iid.sentAs('iid') },
    // GitLab is told only of the issue, and would take it out of whatever epic it is in.
    async prepare(input, call) {
      const { reference } = await storedItem(call, LEGACY_EPIC, input);
      if ((await epicOfIssue(input, call)) === reference) return { epic_id: null };
      throw new ActionError('input', `${input.child_project_path}#${input.child_iid} is not a child of ${reference}.`);
    },
    show: legacyRowView,
    reshape: flatLegacyItem,
  }),
  ...itemNoteActions(LEGACY_EPIC),
];
