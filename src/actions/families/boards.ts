// Issue boards. GitLab calls a board's columns lists.
import {
  type Action,
  ActionError,
  type ActionInfo,
  commaList,
  flag,
  integer,
  quote,
  rest,
  text,
} from '../../core/action/index.js';
import { type Board, boardRow, boardView, columnView } from '../entities/board.js';
import { userParam } from '../params/lookups.js';
import { PREMIUM } from '../params/needs.js';
import { type Container, namer, type Prefixes } from './containers.js';
import { labelsNamed } from './labels.js';

interface BoardFamily extends Prefixes {
  /** How the ids of the actions on columns end. */
  readonly columns: Record<'list' | 'get' | 'create' | 'update' | 'delete', string>;
}

const changes = {
  name: text(),
  hide_backlog_list: flag('Hide the Open column'),
  hide_closed_list: flag('Hide the Closed column'),
  assignee_id: userParam.described('Show only their issues: id or username; 0 for anyone').needing(PREMIUM),
  milestone_id: integer('Show only its issues: id, not iid; -1 for any').needing(PREMIUM),
  labels: commaList('Show only issues with these. Replaces the set; a new name makes a label').needing(PREMIUM),
  weight: integer('Show only issues of this weight; -1 for any').needing(PREMIUM),
};

export function boardActions(container: Container, family: BoardFamily): Action[] {
  const { noun, params } = container;
  const named = namer(family);
  const column = (verb: keyof BoardFamily['columns']): Pick<ActionInfo, 'id' | 'tool' | 'knownAs'> => ({
    ...named(family.columns[verb], `list_${verb === 'list' ? 'lists' : verb}`),
    knownAs: `board_column_${verb}`,
  });
  const boards = `${container.route}/boards` as const;
  const columns = `${boards}/:board_id/lists` as const;
  const inBoard = { ...params, board_id: integer().required() };
  const inColumn = { ...inBoard, list_id: integer("The column's id").required() };
  // A group has one board without it.
  const several = noun === 'group' ? PREMIUM : undefined;

  const label = text('Label name or id').resolving(async (name, { call, input }) => {
    if (/^\d+$/.test(name)) return name;
    const [found] = await labelsNamed(container, { ...input, label_id: name }, call);
    if (found) return String(found.id);
    throw new ActionError('input', `No label is named ${quote(name)}. Check its spelling and case, or create it.`);
  });
  const subjects = {
    label_id: label,
    assignee_id: userParam.needing(PREMIUM),
    milestone_id: integer('Id, not iid').needing(PREMIUM),
    iteration_id: integer().needing(PREMIUM),
  };

  return [
    rest({
      ...named('list'),
      kind: 'read',
      description: `List a ${noun}'s issue boards.`,
      keywords: 'kanban scrum',
      route: `GET ${boards}`,
      params,
      list: 'boards',
      show: boardRow,
    }),
    rest({
      ...named('get'),
      kind: 'read',
      description: `Get one issue board of a ${noun}, with its columns and scope. For the cards, list issues by a column's label.`,
      keywords: 'kanban',
      route: `GET ${boards}/:board_id`,
      params: inBoard,
      show: boardView,
    }),
    rest({
      ...named('create'),
      kind: 'write',
      needs: several,
      description: `Create an issue board in a ${noun}, with only the Open and Closed columns.`,
      keywords: 'new kanban',
      route: `POST ${boards}`,
      params: { ...params, name: text().required() },
      reshape(board: Board | undefined) {
        // GitLab answers 201 with the board that it could not save.
        if (board?.id !== null) return board;
        throw new ActionError('failed', 'GitLab did not create the board. Its name must have 1 to 255 characters.');
      },
      show: boardView,
    }),
    rest({
      ...named('update'),
      kind: 'write',
      description: `Rename a ${noun}'s issue board, or change which issues it shows.`,
      keywords: 'edit kanban scope filter hide',
      route: `PUT ${boards}/:board_id`,
      params: { ...inBoard, ...changes },
      atLeastOne: [Object.keys(changes)],
      show: boardView,
    }),
    rest({
      ...named('delete'),
      kind: 'destructive',
      needs: several,
      description: `Delete an issue board of a ${noun}. Its issues and labels stay.`,
      keywords: 'kanban',
      route: `DELETE ${boards}/:board_id`,
      params: inBoard,
    }),
    rest({
      ...column('list'),
      kind: 'read',
      description: `List the columns of a ${noun}'s issue board, without Open and Closed.`,
      keywords: 'lists lanes kanban',
      route: `GET ${columns}`,
      params: inBoard,
      list: 'lists',
      show: columnView,
    }),
    rest({
      ...column('get'),
      kind: 'read',
      description: `Get one column of a ${noun}'s issue board.`,
      route: `GET ${columns}/:list_id`,
      params: inColumn,
      show: columnView,
    }),
    rest({
      ...column('create'),
      kind: 'write',
      description: `Add a column to a ${noun}'s issue board, for a label, an assignee, a milestone or an iteration.`,
      keywords: 'new list lane kanban',
      route: `POST ${columns}`,
      params: { ...inBoard, ...subjects },
      exactlyOne: [Object.keys(subjects)],
      show: columnView,
    }),
    rest({
      ...column('update'),
      kind: 'write',
      description: `Move a column of a ${noun}'s issue board to another position.`,
      keywords: 'reorder list lane left right',
      route: `PUT ${columns}/:list_id`,
      params: { ...inColumn, position: integer('0 is the first after Open', { minimum: 0 }).required() },
      explain: { 400: () => 'The column is at that position already, or the board has fewer columns.' },
      show: columnView,
    }),
    rest({
      ...column('delete'),
      kind: 'destructive',
      description: `Remove a column from a ${noun}'s issue board. Its issues and label stay.`,
      keywords: 'list lane',
      route: `DELETE ${columns}/:list_id`,
      params: inColumn,
    }),
  ];
}
