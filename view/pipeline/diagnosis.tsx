import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { VIEW_READS, type ViewContext } from '../../src/adapters/mcp/features/views/contract.js';
import type { Graph, GraphJob, JobDiagnosis } from '../../src/workflows/views/shapes.js';
import { callTool, canOpen, messageOf, type WithWarnings } from '../host.js';
import { plural, words } from '../parts/format.js';
import { Icon } from '../parts/icon.js';
import { Link } from '../parts/link.js';
import { ErrorBanner, Loading, Notes } from '../parts/states.js';
import { onEscape, useFocus } from '../parts/use-focus.js';
import { mayRun } from './commands.js';

const REMEDIES = { Retry: 'Worth a retry', Fix: 'Needs a fix', Unclear: 'Cause unclear' };
const FAULTS: Record<JobDiagnosis['fault'], string> = {
  code: 'Its script failed.',
  ci_file: 'The CI configuration is at fault.',
  runner: 'The machine, its network or a service failed, not the code.',
  timeout: 'It ran out of time.',
  settings: 'A permission, quota or rule in GitLab stopped it.',
  unknown: 'Neither GitLab nor the log names a cause.',
};

interface DiagnosisProps {
  view: ViewContext;
  graph: Graph;
  job: GraphJob;
  onClose: () => void;
  /** Its button. */
  children: ComponentChildren;
}

export function Diagnosis({ view, graph, job, onClose, children }: DiagnosisProps): VNode {
  const panel = useFocus<HTMLElement>();
  const title = `Why ${job.name} failed`;
  const log = job.trigger ? undefined : graph.web_url?.replace(/pipelines\/\d+$/, `jobs/${job.id}`);
  return (
    <section class="diagnosis" aria-label={title} tabIndex={-1} ref={panel} onKeyDown={onEscape(onClose)}>
      <header>
        <h3>{title}</h3>
        <span class="actions">
          {children}
          <button class="ghost" aria-label="Close" title="Close" onClick={onClose}>
            <Icon name="close" />
          </button>
        </span>
      </header>
      {job.downstream ? (
        <p>The pipeline that it triggered, #{job.downstream.pipeline_id}, did not pass. It is shown below.</p>
      ) : job.trigger || !mayRun(view, VIEW_READS.diagnosis) ? (
        <p>GitLab's reason: {words(job.failure_reason ?? 'unknown')}.</p>
      ) : (
        <Findings view={view} params={{ project_id: graph.project_id, job_id: job.id }} />
      )}
      {canOpen(log) && (
        <p>
          <Link url={log}>
            Open the whole log <Icon name="out" />
          </Link>
        </p>
      )}
    </section>
  );
}

function Findings({ view, params }: { view: ViewContext; params: object }): VNode {
  const [found, setFound] = useState<WithWarnings<JobDiagnosis> | string>();
  useEffect(() => {
    const stop = new AbortController();
    callTool<JobDiagnosis>(view.tools.read, { action: VIEW_READS.diagnosis, params }, stop.signal).then(
      setFound,
      (error: unknown) => setFound(messageOf(error)),
    );
    return () => stop.abort();
  }, []);
  if (found === undefined) return <Loading>Reading its log…</Loading>;
  if (typeof found === 'string') return <ErrorBanner>{found}</ErrorBanner>;

  const { remedy, fault, exit, failed_test_count, failed_tests, excerpt, warnings } = found;
  return (
    <>
      <p>
        <span class={`pill ${remedy === 'Fix' ? 'bad' : 'warn'}`}>{REMEDIES[remedy]}</span> {FAULTS[fault]}{' '}
        {exit && <span class="muted">({exit})</span>}
      </p>
      {failed_tests.length > 0 && (
        <div>
          <h4>{plural(failed_test_count, 'failed test')}</h4>
          <ul class="tests">
            {failed_tests.map((test) => (
              <li>{test}</li>
            ))}
          </ul>
        </div>
      )}
      {excerpt && <Excerpt text={excerpt} />}
      <Notes notes={warnings} />
    </>
  );
}

function Excerpt({ text }: { text: string }): VNode {
  const lines = text.split('\n').map((line) => /^(\d+): (.*)/s.exec(line) ?? ['', '', line]);
  return (
    <div class="log" role="group" aria-label="Lines of the log">
      {lines.map(([, number, line]) => (
        <>
          <span class="number">{number}</span>
          <code>{line}</code>
        </>
      ))}
    </div>
  );
}
