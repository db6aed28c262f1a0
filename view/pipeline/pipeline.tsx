import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ViewContext } from '../../src/adapters/mcp/features/views/contract.js';
import type { Graph, GraphJob } from '../../src/workflows/views/shapes.js';
import { canCallTools, type WithWarnings } from '../host.js';
import { capitalised } from '../parts/format.js';
import { Icon } from '../parts/icon.js';
import { Link } from '../parts/link.js';
import { EmptyState, ErrorBanner, Loading, Notes } from '../parts/states.js';
import { lookOf, StatusIcon } from '../parts/status.js';
import { useOnChange } from '../parts/use-on-change.js';
import { jobCommand, pipelineCommand } from './commands.js';
import { CommandButton, Question } from './controls.js';
import { Diagnosis } from './diagnosis.js';
import { Elapsed } from './elapsed.js';
import { JobRow } from './job-row.js';
import { Progress } from './progress.js';
import { Stage } from './stage.js';
import { useCommands } from './use-commands.js';
import { type LiveGraph, useGraph } from './use-graph.js';

/** Each open pipeline polls by itself, so only this many below the first are open unasked. */
const MAX_OPEN = 2;

type Triggered = NonNullable<GraphJob['downstream']>;

interface GraphProps {
  view: ViewContext;
  live: LiveGraph;
  graph: WithWarnings<Graph>;
  isTop?: boolean;
}

export function Pipeline({ view, data }: { view: ViewContext; data: WithWarnings<Graph> }): VNode {
  const live = useGraph(view, data, data);
  return <PipelineGraph view={view} live={live} graph={live.graph ?? data} isTop />;
}

function PipelineGraph({ view, live, graph, isTop }: GraphProps): VNode {
  const [openId, setOpenId] = useState<number>();
  const jobs = graph.stages.flatMap((stage) => stage.jobs);
  const offered = [pipelineCommand(view, graph), ...jobs.map((job) => jobCommand(view, graph, job))];
  const commands = useCommands(view, offered, live.refresh);
  // A retry has a new id, which closes it.
  const open = jobs.find(({ id }) => id === openId);
  const triggers = jobs.filter((job) => job.downstream);

  // Keyed by name, so that the row and its button keep the focus through a retry.
  const row = (job: GraphJob): VNode => (
    <JobRow
      key={job.name}
      job={job}
      live={live}
      isOpen={job === open}
      onToggle={() => setOpenId(job === open ? undefined : job.id)}
    >
      <CommandButton command={jobCommand(view, graph, job)} commands={commands} compact />
    </JobRow>
  );

  return (
    <article
      class={isTop ? 'pipeline top' : 'pipeline'}
      aria-label={`Pipeline ${graph.pipeline_id}`}
      data-live={live.isLive}
    >
      <header>
        <Heading graph={graph} live={live} isTop={isTop} />
        <span class="actions">
          <CommandButton command={pipelineCommand(view, graph)} commands={commands} />
          {canCallTools() && (graph.settled || live.error) && (
            <button class="button" onClick={() => live.refresh()}>
              Refresh
            </button>
          )}
        </span>
      </header>
      {commands.asking && <Question key={commands.asking.text} asking={commands.asking} answer={commands.answer} />}
      {commands.error && <ErrorBanner>{commands.error}</ErrorBanner>}
      {live.error && <ErrorBanner>This may be out of date. {live.error}</ErrorBanner>}
      {jobs.length > 0 ? (
        <>
          <Progress counts={graph.counts} />
          <div class="stages">
            {graph.stages.map((stage) => (
              <Stage key={stage.name} stage={stage} row={row} />
            ))}
          </div>
        </>
      ) : graph.yaml_errors ? (
        <EmptyState status="failed" title="GitLab rejected its CI file">
          {graph.yaml_errors}
        </EmptyState>
      ) : (
        <EmptyState title="No jobs">This pipeline has no jobs that you can see.</EmptyState>
      )}
      {open && (
        <Diagnosis key={open.id} view={view} graph={graph} job={open} onClose={() => setOpenId(undefined)}>
          <CommandButton command={jobCommand(view, graph, open)} commands={commands} />
        </Diagnosis>
      )}
      <Notes notes={[...(commands.notes ?? []), ...(graph.warnings ?? [])]} />
      {triggers.map(({ name, downstream }, index) => (
        <Downstream
          key={downstream!.pipeline_id}
          view={view}
          name={name}
          triggered={downstream!}
          startsOpen={!!isTop && index < MAX_OPEN}
          onChange={() => live.refresh(2)}
        />
      ))}
    </article>
  );
}

function Heading({ graph, live, isTop }: Omit<GraphProps, 'view'>): VNode {
  const { label, tone } = lookOf(graph.status);
  const name = <Link url={graph.web_url}>Pipeline #{graph.pipeline_id}</Link>;
  return (
    <>
      {isTop && (
        <div class="title">
          <StatusIcon status={graph.status} silent />
          <h2>{name}</h2>
          <span class={`pill ${tone}`} role="status">
            {graph.status === 'manual' ? 'Waits for a person' : capitalised(label)}
          </span>
        </div>
      )}
      {isTop && graph.title && <p class="subject">{graph.title}</p>}
      <p class="facts">
        {!isTop && name}
        <span>{graph.project_path ?? graph.project_id}</span>
        <span>
          <Icon name="branch" /> {graph.ref}
        </span>
        {isTop && <code>{graph.sha}</code>}
        <Elapsed of={graph} live={live} />
      </p>
    </>
  );
}

interface DownstreamProps {
  view: ViewContext;
  triggered: Triggered;
  onChange: () => void;
}

function Downstream({ name, startsOpen, ...props }: DownstreamProps & { name: string; startsOpen: boolean }): VNode {
  const [isOpen, setOpen] = useState(startsOpen && canCallTools());
  return (
    <section class="downstream">
      <button class="face" aria-expanded={isOpen} disabled={!canCallTools()} onClick={() => setOpen(!isOpen)}>
        <Icon name="chevron" />
        <StatusIcon status={props.triggered.status ?? 'unknown'} />
        <strong class="clipped">{name}</strong>
        <span class="muted">downstream</span>
      </button>
      {isOpen && <DownstreamGraph {...props} />}
    </section>
  );
}

/** Either pipeline may have settled while the other moves, as after a retry. So each wakes the other. */
function DownstreamGraph({ view, triggered, onChange }: DownstreamProps): VNode {
  const live = useGraph(view, triggered);
  const status = live.graph?.status;
  useOnChange(status, () => status !== triggered.status && onChange());
  useOnChange(triggered.status, () => status !== triggered.status && live.refresh());
  if (live.graph) return <PipelineGraph view={view} live={live} graph={live.graph} />;
  return live.error ? (
    <ErrorBanner>{live.error}</ErrorBanner>
  ) : (
    <Loading>Reading pipeline #{triggered.pipeline_id}…</Loading>
  );
}
