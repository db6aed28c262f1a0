import { useLayoutEffect, useState } from 'preact/hooks';
import { VIEW_READS, type ViewContext } from '../../src/adapters/mcp/features/views/contract.js';
import type { Graph, PipelineAddress } from '../../src/workflows/views/shapes.js';
import { callTool, canCallTools, messageOf, type WithWarnings } from '../host.js';
import { useInSight } from './use-in-sight.js';

const PAUSE_MS = { least: 2000, most: 15_000 };
const SLOWDOWN = 1.5;
const MAX_FAILURES = 5;

interface PollState {
  readonly graph?: WithWarnings<Graph>;
  /** When `graph` came. */
  readonly at: number;
  readonly error?: string;
  readonly failures: number;
  /** Polls in a row that brought no news. */
  readonly quietPolls: number;
  /** Reads that are due even if it looks settled. */
  readonly forcedReads: number;
  readonly dueAt: number;
}

export interface LiveGraph extends Pick<PollState, 'graph' | 'at' | 'error'> {
  readonly isLive: boolean;
  /** Reads it now. GitLab takes a moment to act on a button, so after one ask for two `reads`. */
  readonly refresh: (reads?: number) => void;
}

/** A pipeline, read again and again while it is unsettled and in sight; more slowly while nothing changes. */
export function useGraph(view: ViewContext, address: PipelineAddress, first?: WithWarnings<Graph>): LiveGraph {
  const [state, setState] = useState<PollState>(() => {
    const at = Date.now();
    return { graph: first, at, failures: 0, quietPolls: 0, forcedReads: 0, dueAt: first ? at + PAUSE_MS.least : at };
  });
  const { graph, failures, forcedReads, dueAt } = state;
  const isLive = useInSight() && canCallTools() && failures < MAX_FAILURES && (forcedReads > 0 || !graph?.settled);

  // A plain effect is cleaned up only after the next paint, which would let one more poll go.
  useLayoutEffect(() => {
    if (!isLive) return;
    const stop = new AbortController();
    const params = { project_id: address.project_id, pipeline_id: address.pipeline_id };
    const poll = async (): Promise<void> => {
      const next = await callTool<Graph>(view.tools.read, { action: VIEW_READS.pipeline, params }, stop.signal).then(
        (read) => afterRead(state, read),
        (error: unknown) => afterFailure(state, messageOf(error)),
      );
      if (!stop.signal.aborted) setState(next);
    };
    const timer = setTimeout(() => void poll(), dueAt - Date.now());
    return () => {
      clearTimeout(timer);
      stop.abort();
    };
  }, [isLive, state]);

  const refresh = (reads = 1): void =>
    setState((last) => ({
      ...last,
      failures: 0,
      quietPolls: 0,
      forcedReads: Math.max(reads, last.forcedReads),
      dueAt: Date.now(),
    }));
  return { ...state, isLive, refresh };
}

function afterRead(last: PollState, graph: WithWarnings<Graph>): PollState {
  const quietPolls = statesOf(graph) === statesOf(last.graph) ? last.quietPolls + 1 : 0;
  return {
    graph,
    at: Date.now(),
    failures: 0,
    quietPolls,
    forcedReads: Math.max(0, last.forcedReads - 1),
    dueAt: nextPoll(quietPolls),
  };
}

/** The last picture stays. */
function afterFailure(last: PollState, error: string): PollState {
  return { ...last, error, failures: last.failures + 1, dueAt: nextPoll(2 * (last.failures + 1)) };
}

const nextPoll = (steps: number): number => Date.now() + Math.min(PAUSE_MS.most, PAUSE_MS.least * SLOWDOWN ** steps);

const statesOf = (graph: Graph | undefined): string => JSON.stringify([graph?.status, graph?.counts]);
