import {
  applyView,
  choice,
  defineAction,
  fields,
  fieldsParam,
  flag,
  inMergeRequest,
  inProject,
  objectsIn,
  requestFor,
  rest,
  text,
} from '../../core/action/index.js';
import { withRefusals } from '../families/refusals.js';
import { expectedHead } from '../merge_request/head.js';
import { arrangeSquash } from '../merge_request/squash.js';
import { direction } from '../params/sorting.js';

/** @route GET /projects/:id/merge_trains/merge_requests/:iid */
interface Car {
  merge_request?: { iid: number };
}

const TRAINS = '/projects/:project_id/merge_trains';
const CAR = `${TRAINS}/merge_requests/:merge_request_iid` as const;

const needs = { tier: 'Premium', role: 'Developer' } as const;
const show = fields(
  'merge_request.iid merge_request.title target_branch status pipeline.id pipeline.status user.username created_at merged_at',
);

const filters = {
  scope: choice(['active', 'complete'], 'active: still in the queue; default both'),
  sort: direction.described('asc is the order of merging; default desc'),
};

const adding = {
  kind: 'destructive',
  route: `POST ${CAR}`,
  params: {
    ...inMergeRequest,
    sha: text('Add it only if this is still its head'),
    auto_merge: flag('Add it once its checks pass'),
    squash: flag(),
    ...fieldsParam,
  },
} as const;

const add = defineAction({
  id: 'merge_train.add',
  tool: 'gitlab_add_merge_request_to_merge_train',
  kind: adding.kind,
  needs,
  description:
    'Add a merge request to the merge train, which merges it once its pipeline passes. merge_request.cancel_auto_merge takes it off.',
  keywords: 'queue enqueue start put',
  uses: ['merge_request.merge'],
  params: adding.params,
  rest: { route: adding.route, show },
  async run(input, call) {
    const { project_id, merge_request_iid, squash, auto_merge } = input;
    const sha = await expectedHead(call, input);
    // As on the merge route, GitLab takes squash only where it is true.
    if (squash !== undefined) await arrangeSquash(call, { project_id, merge_request_iid }, squash);
    // Before 17.11, GitLab knows auto_merge only by this name.
    const reply = await call.gitlab.request(
      requestFor(adding, { ...input, sha }, { when_pipeline_succeeds: auto_merge }),
    );
    call.suggest('Follow it with merge_request.wait.');
    if (reply.status === 202)
      return { status: 'waiting', message: 'Not on the train yet: it joins once its checks pass.' };
    // The reply is one page of all that the branch's train ever held.
    const car = (objectsIn(reply.body) as Car[]).find((each) => each.merge_request?.iid === merge_request_iid);
    return car ? applyView(car, show, input, call) : { status: 'success', message: 'It is on the merge train.' };
  },
});

export default [
  rest({
    id: 'merge_train.list_project',
    tool: 'gitlab_list_project_merge_trains',
    kind: 'read',
    needs,
    description: "List the merge requests on a project's merge trains, for all target branches.",
    keywords: 'queue waiting cars',
    route: `GET ${TRAINS}`,
    params: { ...inProject, ...filters },
    list: 'cars',
    show,
  }),
  rest({
    id: 'merge_train.list_branch',
    tool: 'gitlab_list_merge_request_in_merge_train',
    kind: 'read',
    needs,
    description: 'List the merge requests on the merge train of one target branch.',
    keywords: 'queue order position cars',
    route: `GET ${TRAINS}/:target_branch`,
    params: { ...inProject, target_branch: text().escapingDots().required(), ...filters },
    list: 'cars',
    show,
  }),
  rest({
    id: 'merge_train.get',
    tool: 'gitlab_get_merge_request_on_merge_train',
    kind: 'read',
    needs,
    description: "Get a merge request's status on the merge train, with its train pipeline.",
    keywords: 'queue car position where place',
    route: `GET ${CAR}`,
    params: inMergeRequest,
    explain: { 404: () => 'GitLab also answers so for a merge request that is on no train.' },
    show,
  }),
  withRefusals(add, {
    status: 401,
    means: 'Either you may not merge into the target branch, or the token is no longer valid.',
  }),
];
