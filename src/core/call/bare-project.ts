// People call a project by its name alone, and GitLab finds it only by its whole path.
import { projectParamOf } from '../action/input/other-names.js';
import { GitLabError, hasStatus } from '../common/errors.js';
import { listed, quote } from '../common/text.js';
import { path } from '../gitlab/path.js';
import type { Invocation } from './hook.js';

const MAX_SHOWN = 5;

/** Where a project without its group was not found, the error offers the caller's own projects of that name. */
export async function withProjectsOffered(
  error: unknown,
  { action, input, call, parent }: Invocation,
): Promise<unknown> {
  const name = input[projectParamOf(action.params)];
  if (parent || !hasStatus(error, 404) || typeof name !== 'string' || /^\d+$|\//.test(name)) return error;
  const query = { search: name, membership: true, simple: true };
  const rows = await call.gitlab
    .singleAttempt(call.signal)
    .page<{ path_with_namespace?: string }>(path`/projects`, query)
    // A look-up that fails must not hide the error itself.
    .catch(() => []);
  const found = rows.flatMap((row) => row.path_with_namespace ?? []);
  // GitLab searches descriptions too.
  const named = found.filter((each) => each.toLowerCase().endsWith(`/${name.toLowerCase()}`));
  const paths = (named.length > 0 ? named : found).map(quote);
  const offer = paths.length > 0 ? ` Did you mean ${listed(paths, MAX_SHOWN, ' or ')}?` : '';
  const advice = `A project's path has its group too, as in group/project.${offer}`;
  return new GitLabError('gitlab', `${error.message} ${advice}`, error.fault);
}
