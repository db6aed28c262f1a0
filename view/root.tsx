import type { VNode } from 'preact';
import { useErrorBoundary } from 'preact/hooks';
import type { ViewContext } from '../src/adapters/mcp/features/views/contract.js';
import { Dashboard } from './dashboard/dashboard.js';
import { messageOf, type ToolOutcome } from './host.js';
import { InsightsCharts } from './insights/insights.js';
import { EmptyState, Loading } from './parts/states.js';
import { Pipeline } from './pipeline/pipeline.js';

export function Root({ outcome }: { outcome?: ToolOutcome }): VNode {
  const [fault] = useErrorBoundary() as [unknown, unknown];
  if (fault) return <Failure reason={messageOf(fault)} />;
  if (!outcome) return <Loading>Reading from GitLab…</Loading>;
  return 'error' in outcome ? <Failure reason={outcome.error} /> : <Picture data={outcome.data} />;
}

function Picture({ data }: { data: { view: ViewContext } }): VNode {
  const { view } = data;
  const Kind = { pipeline: Pipeline, insights: InsightsCharts, dashboard: Dashboard }[view.kind];
  // The kind says which action the data is from.
  return <Kind data={data as never} view={view} />;
}

function Failure({ reason }: { reason: string }): VNode {
  return (
    <div role="alert">
      <EmptyState status="failed" title="This cannot be shown">
        {reason}
      </EmptyState>
    </div>
  );
}
