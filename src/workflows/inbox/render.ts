import type { JsonObject } from '../../core/action/index.js';

export const TITLE_LENGTH = 50;

export interface InboxItem {
  readonly reference: string;
  readonly title: string;
  readonly why: string;
  readonly since?: string;
}

export interface InboxSection {
  readonly count: number;
  readonly items: InboxItem[];
  /** A read failed, so there may be more. */
  readonly incomplete?: boolean;
}

const HEADINGS = {
  reviews: 'Waiting for your review',
  merge_requests: 'Your merge requests',
  failed_pipelines: 'Failed pipelines',
  mentions: 'Mentions',
  due_issues: 'Due issues',
  done: 'What you did',
};

export type Inbox = { username?: string; today: string } & { [Name in keyof typeof HEADINGS]?: InboxSection };

export function renderInbox(data: JsonObject): string {
  const inbox = data as Inbox;
  const sections = Object.entries(HEADINGS).flatMap(([name, heading]) => {
    const section = inbox[name as keyof typeof HEADINGS];
    return section ? [`## ${heading}: ${tallyOf(section)}`, ...section.items.map(lineOf)] : [];
  });
  return [`Inbox of ${inbox.username} on ${inbox.today}`, ...sections].join('\n');
}

function tallyOf({ count, items, incomplete }: InboxSection): string {
  if (count === 0) return incomplete ? 'not known' : 'none';
  return `${items.length < count ? `${items.length} of ` : ''}${count}${incomplete ? ' or more' : ''}`;
}

function lineOf({ reference, title, why, since }: InboxItem): string {
  return `${reference} ${title}: ${why}${since ? `, since ${since}` : ''}`;
}
