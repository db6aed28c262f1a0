// What the server and the view agree on, besides the data of each action.

export type ViewKind = 'pipeline' | 'insights' | 'dashboard';

/** The view reads with these. Each kind draws the result of the action of its name. */
export const VIEW_READS = {
  pipeline: 'pipeline.graph',
  insights: 'pipeline.insights_chart',
  dashboard: 'merge_request.dashboard',
  diagnosis: 'job.diagnose',
} as const;

/** Its buttons. */
export const VIEW_WRITES = ['job.retry', 'job.play', 'job.cancel', 'pipeline.retry', 'pipeline.cancel'] as const;

export type ViewWrite = (typeof VIEW_WRITES)[number];

/** In the result of `gitlab_show`, as `view`. */
export interface ViewContext {
  readonly kind: ViewKind;
  /** The names that this server gives the view's tools. */
  readonly tools: { readonly read: string; readonly write: string };
  /** The actions that the policy lets this caller run. */
  readonly allowed: readonly string[];
  readonly gitlab_url: string;
}
