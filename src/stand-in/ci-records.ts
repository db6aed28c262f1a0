import type { Json } from './json.js';

/** Each read takes the first of `statuses`; the last one stays. Times are in seconds. */
export type RunRecord = {
  id: number;
  statuses: string[];
  created_at?: string;
  duration?: number;
  queued_duration?: number;
  user_id?: number;
};
export type PipelineRecord = RunRecord & {
  ref: string;
  /** The commit's name, if it is not that of the ref. */
  commit?: string;
  name?: string;
  yaml_errors?: string;
  source?: string;
  variables?: Json[];
  schedule_id?: number;
  /** It runs by the clock, and each of its jobs has a `plan`. */
  timed?: boolean;
};
export type TestRecord = {
  status: string;
  name: string;
  classname: string;
  file?: string;
  execution_time?: number;
  system_output?: string;
  recent_failures?: { count: number; base_branch: string };
};
export type JobRecord = RunRecord & {
  name: string;
  stage: string;
  pipeline_id: number;
  allow_failure?: boolean;
  failure_reason?: string;
  /** An old attempt. */
  retried?: boolean;
  log?: string;
  tests?: TestRecord[];
  /** Text by path. */
  artifacts?: Record<string, string>;
  /** Where it deploys to. */
  environment?: string;
  /** In a timed pipeline: how long it runs, and how it ends. */
  plan?: { seconds: number; status: string; log?: string };
  /** Makes it a trigger job. `null` if the pipeline could not be created. */
  downstream?: { project_id: number; id: number } | null;
};

/** A job as it will end. */
export type PlannedJob = Omit<JobRecord, 'id' | 'pipeline_id' | 'statuses'> & { status: string };
