import { groupBy, type JsonObject } from '../../core/action/index.js';

export interface DashboardRow {
  readonly reference: string;
  readonly title: string;
  readonly author?: string;
  /** Absent if it can be merged. */
  readonly blocked_by?: string;
  /** This and `pipeline` are absent where they are not known. */
  readonly waits_on?: string[];
  readonly idle_days: number;
  readonly pipeline?: string;
}

/** Grouped by what blocks them, so that each reason is spelt out once. */
export function renderDashboard(data: JsonObject): string {
  const rows = data.merge_requests as DashboardRow[];
  if (rows.length === 0) return 'No open merge requests found.';
  const groups = [...groupBy(rows, ({ blocked_by }) => blocked_by)].flatMap(([blocker, group]) => [
    `## ${blocker ? `Blocked: ${blocker}` : 'GitLab allows the merge'} (${group.length})`,
    ...group.map(lineOf),
  ]);
  return [`${rows.length} open, as reference|author|waits on|idle days|pipeline|title`, ...groups].join('\n');
}

function lineOf({ reference, author, waits_on, idle_days, pipeline = 'unknown', title }: DashboardRow): string {
  const turn = waits_on ? waits_on.join(',') || 'nobody' : 'unknown';
  return [reference, author, turn, idle_days, pipeline, title].join('|');
}
