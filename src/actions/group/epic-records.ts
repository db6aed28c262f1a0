// What GitLab tells of epics only by REST: their boards, their child epics and their label history.
import { type Call, fields, fillPath, inGroup, integer, type JsonObject, rest } from '../../core/action/index.js';

const needs = { tier: 'Premium' } as const;

const epic_iid = integer('Epic number (&)', { minimum: 1 }).required();

const boardRow = fields('id name labels.name');

const labelEvents = {
  kind: 'read',
  needs,
  keywords: 'changes audit timeline',
  // These routes take the epic's id, which people never see.
  prepare: async (input: JsonObject, call: Call) => ({
    epic_id: (await call.gitlab.get<{ id: number }>(fillPath('/groups/:group_id/epics/:epic_iid', input))).id,
  }),
  show: fields('id action label.name user.username created_at'),
} as const;

export const epicRecordActions = [
  rest({
    id: 'group.epic_board_list',
    kind: 'read',
    needs,
    description: "List a group's epic boards.",
    keywords: 'kanban portfolio',
    route: 'GET /groups/:group_id/epic_boards',
    params: inGroup,
    list: 'boards',
    show: boardRow,
  }),
  rest({
    id: 'group.epic_board_get',
    kind: 'read',
    needs,
    description: 'Get one epic board, with its columns.',
    keywords: 'kanban portfolio lists',
    route: 'GET /groups/:group_id/epic_boards/:board_id',
    params: { ...inGroup, board_id: integer().required() },
    show: [...boardRow, ...fields('lists.id lists.position lists.list_type lists.label.name')],
  }),
  rest({
    id: 'group.epic_get_links',
    tool: 'gitlab_epic_get_links',
    knownAs: 'epic_children_list',
    kind: 'read',
    needs,
    description: 'List the child epics of an epic.',
    keywords: 'sub-epics nested hierarchy',
    route: 'GET /groups/:full_path/epics/:epic_iid/epics',
    params: { full_path: inGroup.group_id, epic_iid },
    list: 'epics',
    paging: 'none',
    show: fields('iid title state references.full start_date due_date'),
  }),
  rest({
    ...labelEvents,
    id: 'group.event_epic_label_list',
    tool: 'gitlab_list_group_epic_label_events',
    knownAs: 'history_epic_label_list',
    description: 'List the label history of an epic: who added or removed which label, and when.',
    route: 'GET /groups/:group_id/epics/:epic_id/resource_label_events',
    params: { ...inGroup, epic_iid: epic_iid.notSent() },
    list: 'events',
  }),
  rest({
    ...labelEvents,
    id: 'group.event_epic_label_get',
    tool: 'gitlab_get_group_epic_label_event',
    knownAs: 'history_epic_label_get',
    description: 'Get one label event of an epic by its id.',
    route: 'GET /groups/:group_id/epics/:epic_id/resource_label_events/:label_event_id',
    params: { ...inGroup, epic_iid: epic_iid.notSent(), label_event_id: integer().required() },
  }),
];
