// From 18.3 on, the REST API no longer says why GitLab rejected a pipeline's CI file. Checking that file again does.
import { type Call, type JsonObject, path } from '../../core/action/index.js';
import type { Pipeline } from '../../actions/entities/pipeline.js';
import type { PipelineRef } from './locate.js';

/** What a simulation says of itself or of the caller, and not of the file. */
const NOT_ABOUT_THE_FILE = /permission|reference not found|empty|filtered out|did not run|will not run/i;

/** For a failed pipeline with no failed job and no trigger job. */
export async function configErrorsOf(
  { project, id }: PipelineRef,
  { sha, ref, source }: Partial<Pipeline>,
  call: Call,
): Promise<string | undefined> {
  // A child pipeline has a file of its own, which GitLab does not name.
  if (!sha || source === 'parent_pipeline') return undefined;
  const jobs = await call.gitlab.page(path`/projects/${project}/pipelines/${id}/jobs`, { per_page: 1 });
  if (jobs.length > 0) return undefined;

  const lint = async (params: JsonObject): Promise<string[]> => {
    const { errors } = await call.invoke('template.lint_project', { project_id: project, content_ref: sha, ...params });
    return (errors as string[] | undefined) ?? [];
  };
  let errors = await lint({});
  // Some errors, such as a need for a job that rules left out, show only on a branch or tag.
  if (errors.length === 0 && ref && !ref.startsWith('refs/'))
    errors = (await lint({ dry_run: true, dry_run_ref: ref })).filter((error) => !NOT_ABOUT_THE_FILE.test(error));
  if (errors.length > 0)
    call.note(`GitLab gave no error for pipeline ${id}, so its commit's CI file was checked again.`);
  return errors.join('\n') || undefined;
}
