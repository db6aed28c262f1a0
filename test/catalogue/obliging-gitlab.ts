// A GitLab that has whatever it is asked for, so that every action runs to its end.
import { rmSync } from 'node:fs';
import type { StandIn } from '../../src/stand-in/index.js';
import { pathMatcher } from '../../src/stand-in/script.js';
import { actions } from '../support/actions.js';
import { GRAPHQL, madeUpAnswer } from './graphql/made-up.js';
import { memoized } from './memoized.js';
import { FOUND, NEEDS_STATE, OUTPUT_PATH, SHA } from './particulars.js';

const routes = actions
  .flatMap(({ rest }) => (rest ? [rest] : []))
  .map(({ route, list }) => {
    const [method, template] = route.split(' ');
    return { method, path: pathMatcher(template.replace(/\*\w+/, '*')), isList: list !== undefined };
  });

/** As the actions declare it. Where none does, a read that ends in a plural is a list. */
const isList = memoized((method: string, path: string) => {
  const declared = routes.filter((route) => route.method === method && route.path.test(path));
  return declared.length > 0 ? declared.some((route) => route.isList) : method === 'GET' && /\/[a-z_]+s$/.test(path);
});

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

/** Sets the stand-in up for one call. Where it obliges, no route reads its state, so that is not made anew. */
export function prepareFor(action: any, gitlab: StandIn) {
  if (action.params.output_path) rmSync(OUTPUT_PATH, { force: true });
  if (NEEDS_STATE.test(action.id)) return gitlab.reset();
  gitlab.forget();
  gitlab.on('*', '*', ({ method, path, body }) => {
    if (method === 'GET' && path === '/personal_access_tokens/self') return undefined;
    if (path === GRAPHQL) return { json: madeUpAnswer(body) };
    if (method === 'DELETE') return { status: 204 };
    if (path.endsWith('/.gitmodules/raw')) return { text: '[submodule "lib"]\npath = lib\nurl = ../app.git\n' };
    if (path.endsWith('/repository/tree')) return { json: [{ ...anything, id: SHA, path: 'lib', type: 'commit' }] };
    if (method === 'GET' && CONTENT.test(path)) return { text: 'content\n' };
    if (/\/reviewers$/.test(path)) return { json: [{ user: { id: FOUND }, state: 'requested_changes' }] };
    if (path.endsWith('/export_relations/status')) return { json: [{ relation: 'labels', status: 1 }] };
    if (path === '/suggestions/batch_apply') return { json: [anything] };
    const object = { ...anything, parent_id: (body as any)?.group_id };
    return { status: method === 'POST' ? 201 : 200, json: isList(method, path) ? [object] : object };
  });
}
