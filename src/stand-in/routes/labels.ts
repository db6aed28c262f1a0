import { collection } from '../collection.js';
import { mentions } from '../filters.js';
import type { Json } from '../json.js';
import { type Holder, HOLDERS, inherited, projectsIn, rowsOf } from '../lookup.js';
import type { IssuableKind, IssuableRecord, StoredRow } from '../records.js';
import { flag, given, refuse, type RouteCall, text } from '../route.js';

const labelled = ({ state }: RouteCall, holder: Holder, kind: IssuableKind, name: unknown): IssuableRecord[] =>
  projectsIn(state, holder).flatMap((project) => project[kind].filter(({ labels }) => labels.includes(String(name))));

function counts(call: RouteCall, holder: Holder, { name }: StoredRow): Json {
  const count = (kind: IssuableKind, wanted: string): number =>
    labelled(call, holder, kind, name).filter(({ state }) => state === wanted).length;
  return {
    open_issues_count: count('issues', 'opened'),
    closed_issues_count: count('issues', 'closed'),
    open_merge_requests_count: count('mergeRequests', 'opened'),
  };
}

export const labels = HOLDERS.flatMap(([at, owner]) =>
  collection({
    at: `${at}/labels`,
    owner,
    noun: 'Label',
    keys: ['id', 'name'],
    unique: ['name', 409, 'Label already exists'],
    filters: { search: mentions('name', 'description') },
    read: 'with_counts include_ancestor_groups include_descendant_groups only_group_labels',
    visible(call) {
      const isAlone = text(call, 'include_ancestor_groups') === 'false';
      const rows = isAlone ? rowsOf(call.state, owner(call), 'labels') : inherited(call.state, owner(call), 'labels');
      return rows.toSorted((a, b) => String(a.name).localeCompare(String(b.name)));
    },
    create: 'name* color* description priority',
    update: 'new_name color description priority archived',
    remove: '',
    changes(call, row) {
      if (!/^(#([\da-f]{3}){1,2}|[a-z]+)$/i.test(text(call, 'color') ?? 'red')) {
        refuse(400, { color: ['must be a valid color code'] });
      }
      const name = text(call, 'new_name') ?? text(call, 'name') ?? row.name;
      return { name, ...given(call, 'color description priority archived') };
    },
    changed(call, old, row) {
      const users = (['issues', 'mergeRequests'] as const).flatMap((kind) =>
        labelled(call, owner(call), kind, old.name),
      );
      for (const user of users) {
        user.labels = user.labels.flatMap((name) =>
          name === old.name ? ((row?.name as string | undefined) ?? []) : name,
        );
      }
    },
    show: (call, row) => ({
      ...{ description: null, text_color: '#FFFFFF', subscribed: false, archived: false },
      ...row,
      ...(!('kind' in owner(call)) && { is_project_label: rowsOf(call.state, owner(call), 'labels').includes(row) }),
      ...(flag(call, 'with_counts') && counts(call, owner(call), row)),
    }),
  }),
);
