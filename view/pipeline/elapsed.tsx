import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { duration } from '../parts/format.js';
import type { LiveGraph } from './use-graph.js';

/** Counts on between polls, from the server's figure: the two clocks may disagree. */
export function Elapsed({ of, live }: { of: { status: string; seconds?: number }; live: LiveGraph }): VNode | null {
  const isCounting = of.status === 'running' && live.isLive && !live.error;
  const [, redraw] = useState(0);
  useEffect(() => {
    if (!isCounting) return;
    const timer = setInterval(() => redraw(Date.now()), 1000);
    return () => clearInterval(timer);
  }, [isCounting]);
  if (of.seconds === undefined) return null;
  return <span class="time">{duration(of.seconds + (isCounting ? (Date.now() - live.at) / 1000 : 0))}</span>;
}
