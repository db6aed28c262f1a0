import { fields, type JsonObject, under } from '../../core/action/index.js';

/** As GraphQL gives it: most of its attributes are in widgets, of which each type has its own set. */
export interface RawWorkItem {
  iid?: string;
  state?: string;
  work_item_type?: { name?: string };
  widgets?: JsonObject[];
}

/** With the widgets' fields beside its own. A field is absent where the type lacks its widget. */
export interface WorkItem {
  /** The global id, in a look-up. */
  gid: string;
  id: number;
  iid: number;
  reference: string;
  type: string;
  title: string;
  state: string;
  web_url?: string;
  description?: string | null;
  confidential?: boolean;
  labels?: string[];
  assignees?: { id?: number; username: string }[];
  milestone?: { id: number } | null;
  iteration?: { id: number } | null;
  parent?: { id: number; reference: string } | null;
  status?: string | null;
  start_date?: string | null;
  due_date?: string | null;
  weight?: number | null;
  health_status?: string | null;
  color?: string | null;
  moved_to_work_item_url?: string | null;
}

export const widget = (type: string, names: string): readonly string[] => under(`widgets.WorkItemWidget${type}`, names);

/** The full reference also tells `--allowed-projects` where an item is. */
export const REFERENCE = 'reference(full:true)';

/** Enough to tell one item from another. */
export const ITEM_SUMMARY = `id iid ${REFERENCE} work_item_type.name title state`;

export const itemRowView = fields<RawWorkItem>(
  [
    ITEM_SUMMARY,
    ...widget('Status@Premium@17.11', 'status.name'),
    ...widget('Labels', 'labels.nodes.title'),
    ...widget('Assignees', 'assignees.nodes.username'),
    ...widget('StartAndDueDate', 'due_date'),
    'updated_at',
  ].join(' '),
);

/** What a row leaves out. */
export const itemDetails = [
  ...fields('confidential author.username created_at closed_at web_url'),
  ...widget('Assignees', 'assignees.nodes.id'),
  ...widget('Milestone', 'milestone.id milestone.title'),
  ...widget('Hierarchy', `parent.id parent.${REFERENCE} parent.title has_children`),
  ...widget('StartAndDueDate', 'start_date'),
  ...widget('Iteration@Premium', 'iteration.id iteration.title iteration.start_date iteration.due_date'),
  ...widget('Weight@Premium', 'weight'),
  ...widget('HealthStatus@Ultimate', 'health_status'),
  ...widget('Color@Premium@17.2', 'color'),
];

export const changedItemView: typeof itemRowView = [...itemRowView, ...itemDetails];
export const itemView: typeof itemRowView = [...changedItemView, 'moved_to_work_item_url@17.8', 'description'];

/** In the words that issues have in REST. */
export function flatItem({ widgets = [], work_item_type, iid, state, ...own }: RawWorkItem): WorkItem {
  const { labels, status, ...others } = Object.assign({}, ...widgets) as {
    labels?: { title: string }[] | null;
    status?: { name: string } | null;
  };
  const { id, reference, title, description, ...rest } = own as JsonObject;
  return {
    id,
    iid: Number(iid),
    reference,
    type: work_item_type?.name,
    title,
    state: state === 'OPEN' ? 'opened' : state?.toLowerCase(),
    status: status && status.name,
    labels: labels?.map((label) => label.title),
    ...others,
    ...rest,
    description,
  } as WorkItem;
}
