import { fields } from '../../core/action/index.js';
import { REFERENCE, type WorkItem } from './work-item.js';

/** An epic from before epics were work items, or an issue in one. */
export interface LegacyItem {
  iid?: string;
  labels?: { id?: number; title: string }[] | null;
}

export const legacyRowView = fields<LegacyItem>(
  `id iid ${REFERENCE} title state labels.nodes.title due_date updated_at`,
);

export const legacyEpicDetails = fields(
  `confidential author.username created_at closed_at web_url parent.id parent.${REFERENCE} parent.title has_children start_date color`,
);

export const legacyEpicView: typeof legacyRowView = [...legacyRowView, ...legacyEpicDetails, 'description'];

/** In the shape of a work item. */
export function flatLegacyItem(item: LegacyItem): WorkItem {
  return { ...item, iid: Number(item.iid), labels: item.labels?.map(({ title }) => title) } as WorkItem;
}

export const flatLegacyEpic = (epic: LegacyItem): WorkItem => ({ ...flatLegacyItem(epic), type: 'Epic' });
