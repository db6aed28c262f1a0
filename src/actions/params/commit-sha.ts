// Lists print short ids, and people name branches; some of GitLab's parameters are compared with the full SHA as text.
import { type Call, GitLabError, path, quote } from '../../core/action/index.js';

/** Of SHA-1 or SHA-256. */
const FULL_SHA = /^(?:[\da-f]{40}|[\da-f]{64})$/i;

/** The full SHA of a short id, branch or tag. One that is full already costs no request. */
export async function fullSha(call: Call, project_id: string, sha: string): Promise<string> {
  if (FULL_SHA.test(sha)) return sha.toLowerCase();
  const commit = path`/projects/${project_id}/repository/commits/${sha}`;
  const { id } = await call.once(`full-sha ${commit}`, () =>
    call.gitlab.get<{ id?: string }>(commit, { stats: false }),
  );
  if (id) return id;
  throw new GitLabError('gitlab', `GitLab's reply has no id for the commit ${quote(sha)}. Give its full SHA.`);
}
