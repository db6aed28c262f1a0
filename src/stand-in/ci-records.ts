/** Each read takes the first of `statuses`; the last one stays. */
export type PipelineRecord = { id: number; ref: string; statuses: string[]; yaml_errors?: string; source?: string };
export type JobRecord = {
  id: number;
  name: string;
  stage: string;
  pipeline_id: number;
  statuses: string[];
  allow_failure?: boolean;
  failure_reason?: string;
  /** An old attempt. */
  retried?: boolean;
  log?: string;
  tests?: { status: string; name: string; classname: string; system_output?: string }[];
  /** Makes it a trigger job. `null` if the pipeline could not be created. */
  downstream?: { project_id: number; id: number } | null;
};
