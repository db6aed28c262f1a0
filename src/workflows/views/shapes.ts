// The data that the view is given. Its code, in view/, is checked against these types.
import type { Fault } from '../diagnose/fault.js';
import type { Insights } from '../insights/figures.js';

export interface PipelineAddress {
  readonly project_id: string;
  readonly pipeline_id: number;
}

export interface GraphJob {
  readonly id: number;
  readonly name: string;
  readonly status: string;
  /** So far, if it is running. */
  readonly seconds?: number;
  /** This and `failure_reason` are only on a job that failed. */
  readonly allow_failure?: true;
  readonly failure_reason?: string;
  /** It triggers a pipeline, and has no log. */
  readonly trigger?: true;
  readonly downstream?: PipelineAddress & { readonly status?: string };
}

export interface GraphStage {
  readonly name: string;
  readonly jobs: GraphJob[];
}

export interface Graph extends PipelineAddress {
  readonly status: string;
  /** Nothing more happens until a person acts. */
  readonly settled: boolean;
  readonly title?: string;
  readonly project_path?: string;
  readonly ref?: string;
  readonly sha?: string;
  readonly seconds?: number;
  readonly web_url?: string;
  readonly yaml_errors?: string;
  /** Jobs by status, also those that `stages` has no room for. An allowed failure counts as `warning`. */
  readonly counts: Record<string, number>;
  readonly stages: GraphStage[];
}

export interface JobDiagnosis {
  readonly remedy: 'Retry' | 'Fix' | 'Unclear';
  readonly fault: Fault;
  readonly exit?: string;
  readonly failed_test_count: number;
  readonly failed_tests: string[];
  /** Lines of the log, each after its number and a colon. */
  readonly excerpt?: string;
}

export type InsightsChart = Insights & {
  readonly project_id: string;
  readonly ref?: string;
  /** Oldest first. Only a pipeline that passed has a time. */
  readonly history: { id: number; failed: boolean; seconds?: number }[];
};
