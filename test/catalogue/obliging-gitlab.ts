// A GitLab that has whatever it is asked for, so that every action runs to its end.
import type { StandIn } from '../../src/stand-in/index.js';
import { pathMatcher } from '../../src/stand-in/script.js';
import { actions } from '../support/actions.js';
import { GRAPHQL, madeUpAnswer } from './graphql/made-up.js';
import { FOUND, SHA } from './particulars.js';

const routes = actions
  .flatMap(({ rest }) => (rest ? [rest] : []))
  .map(({ route, list }) => {
    const [method, template] = route.split(' ');
    return { method, path: pathMatcher(template.replace(/\*\w+/, '*')), isList: list !== undefined };
  });

/** As the actions declare it. Where none does, a read that ends in a plural is a list. */
function isList(method: string, path: string) {
  const declared = routes.filter((route) => route.method === method && route.path.test(path));
  return declared.length > 0 ? declared.some((route) => route.isList) : method === 'GET' && /\/[a-z_]+s$/.test(path);
}

const anything = {
  id: FOUND,
  iid: FOUND,
  name: 'thing',
  is_project_label: true,
  is_admin: true,
  status: 'success',
  state: 'opened',
  detailed_merge_status: 'mergeable',
  default_branch: 'main',
  path_with_namespace: 'demo/app',
  full_path: 'platform',
  namespace: { full_path: 'platform' },
  url: '/uploads/app.txt',
  avatar_url: '/uploads/avatar.png',
  link: { markdown: '[app](app.txt)' },
  has_finished: true,
  sha: SHA,
  diff_refs: { base_sha: SHA, start_sha: SHA, head_sha: SHA },
  notes: [{ id: FOUND, suggestions: [{ id: FOUND }] }],
  blocking_merge_request: { id: FOUND },
  target_branch: 'main',
  commit: { id: SHA },
  old_path: 'app.txt',
  new_path: 'app.txt',
  diff: '@@ -1 +1 @@\n same\n',
};

const CONTENT =
  /\/(trace|metric_definitions|raw|raw_diffs|download|artifacts|archive[\w.]*)$|\/(artifacts|generic|ml_models|uploads(?=\/\w+\/))\//;

export function oblige(gitlab: StandIn) {
  gitlab.on('*', '*', ({ method, path, body }) => {
    if (method === 'GET' && path === '/personal_access_tokens/self') return undefined;
    if (path === GRAPHQL) return { json: madeUpAnswer(body) };
    if (method === 'DELETE') return { status: 204 };
    if (path.endsWith('/.gitmodules/raw')) return { text: '[submodule "lib"]\npath = lib\nurl = ../app.git\n' };
    if (path.endsWith('/repository/tree')) return { json: [{ ...anything, id: SHA, path: 'lib', type: 'commit' }] };
    if (method === 'GET' && CONTENT.test(path)) return { text: 'content\n' };
    if (/\/reviewers$/.test(path)) return { json: [{ user: { id: FOUND }, state: 'requested_changes' }] };
    if (path === '/suggestions/batch_apply') return { json: [anything] };
    const object = { ...anything, parent_id: (body as any)?.group_id };
    return { status: method === 'POST' ? 201 : 200, json: isList(method, path) ? [object] : object };
  });
}
