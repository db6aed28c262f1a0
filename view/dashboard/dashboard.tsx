import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ViewContext } from '../../src/adapters/mcp/features/views/contract.js';
import type { DashboardRow } from '../../src/workflows/dashboard/render.js';
import type { WithWarnings } from '../host.js';
import { plural } from '../parts/format.js';
import { Icon } from '../parts/icon.js';
import { EmptyState, Notes } from '../parts/states.js';
import { type Column, COLUMNS, IDLE } from './columns.js';

const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: 'base' });

interface DashboardProps {
  view: ViewContext;
  data: WithWarnings<{ merge_requests: DashboardRow[] }>;
}

export function Dashboard({ view, data: { merge_requests: rows, warnings } }: DashboardProps): VNode {
  const [order, setOrder] = useState({ by: IDLE, isDescending: true });
  if (rows.length === 0)
    return <EmptyState title="No open merge requests">None is open here, or none fits the filters.</EmptyState>;

  const sortBy = (by: Column): void =>
    setOrder({ by, isDescending: by === order.by ? !order.isDescending : !!by.startsDescending });
  const keyOf = (row: DashboardRow): string => String(order.by.sortKey(row));
  const sorted = rows.toSorted((a, b) => collator.compare(keyOf(a), keyOf(b)) * (order.isDescending ? -1 : 1));
  const blocked = rows.filter((row) => row.blocked_by).length;
  return (
    <article class="dashboard">
      <header class="heading">
        <h2>{plural(rows.length, 'open merge request')}</h2>
        <p class="facts">
          <span>{rows.length - blocked} can be merged</span>
          <span>{blocked} blocked</span>
        </p>
      </header>
      <div class="scroller">
        <table>
          <thead>
            <tr>
              {COLUMNS.map((column) => (
                <th
                  scope="col"
                  aria-sort={column !== order.by ? undefined : order.isDescending ? 'descending' : 'ascending'}
                >
                  <button onClick={() => sortBy(column)}>
                    {column.name}
                    <Icon name="up" />
                  </button>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {sorted.map((row) => (
              <tr key={row.reference}>
                {COLUMNS.map(({ name, cell }) => (
                  <td data-name={name}>{cell(row, view.gitlab_url)}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <Notes notes={warnings} />
    </article>
  );
}
