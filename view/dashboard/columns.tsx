import type { ComponentChildren } from 'preact';
import type { DashboardRow } from '../../src/workflows/dashboard/render.js';
import { capitalised } from '../parts/format.js';
import { Link } from '../parts/link.js';
import { lookOf, StatusIcon } from '../parts/status.js';

export interface Column {
  readonly name: string;
  readonly sortKey: (row: DashboardRow) => string | number;
  readonly cell: (row: DashboardRow, gitlabUrl: string) => ComponentChildren;
  /** The first click puts the largest first. */
  readonly startsDescending?: boolean;
}

const STALE_DAYS = 7;

const waitsOn = ({ waits_on }: DashboardRow): string => (waits_on ? waits_on.join(', ') || 'nobody' : 'unknown');

function urlOf({ reference }: DashboardRow, gitlabUrl: string): string | undefined {
  const [project, iid] = reference.split('!');
  return project
    ? `${gitlabUrl}/${project.split('/').map(encodeURIComponent).join('/')}/-/merge_requests/${iid}`
    : undefined;
}

export const IDLE: Column = {
  name: 'Idle',
  sortKey: (row) => row.idle_days,
  startsDescending: true,
  cell: ({ idle_days }) => <span class={idle_days >= STALE_DAYS ? 'pill warn' : 'days'}>{idle_days} d</span>,
};

export const COLUMNS: Column[] = [
  {
    name: 'Merge request',
    sortKey: (row) => row.title,
    cell: (row, gitlabUrl) => (
      <>
        <Link url={urlOf(row, gitlabUrl)}>{row.title}</Link>
        <small>{[row.reference, row.author].filter(Boolean).join(' · ')}</small>
      </>
    ),
  },
  {
    name: 'Blocked by',
    sortKey: (row) => row.blocked_by ?? '',
    cell: ({ blocked_by }) => (blocked_by ? capitalised(blocked_by) : <span class="pill good">Nothing</span>),
  },
  { name: 'Waits on', sortKey: waitsOn, cell: waitsOn },
  {
    name: 'Pipeline',
    sortKey: ({ pipeline = 'unknown' }) => lookOf(pipeline).label,
    cell: ({ pipeline = 'unknown' }) =>
      ['none', 'unknown'].includes(pipeline) ? (
        <span class="muted">{pipeline}</span>
      ) : (
        <span class="labelled">
          <StatusIcon status={pipeline} silent /> {lookOf(pipeline).label}
        </span>
      ),
  },
  IDLE,
];
