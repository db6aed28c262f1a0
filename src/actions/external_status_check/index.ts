import {
  type Action,
  ActionError,
  type ActionInfo,
  type Call,
  choice,
  confirmAny,
  fields,
  fillPath,
  findRow,
  flag,
  inMergeRequest,
  inProject,
  integer,
  type JsonObject,
  queued,
  REDACTED,
  rest,
  text,
} from '../../core/action/index.js';
import { mergeRequest } from '../families/parents.js';
import { expectedHead } from '../merge_request/head.js';
import { sending } from '../params/exposure.js';
import { branchScope, narrowing, protectedBranchIds } from '../params/protected-branches.js';

/** @route GET /projects/:id/external_status_checks */
interface StatusCheck {
  id: number;
  external_url?: string;
  hmac?: boolean;
  protected_branches?: { id: number; name?: string }[];
}

const CHECKS = '/projects/:project_id/external_status_checks';
const SENT = 'the details of merge requests';

const needs = { tier: 'Ultimate' } as const;
const toManage = { ...needs, role: 'Maintainer' } as const;
const show = fields('id name external_url protected_branches.name hmac');
const one = { ...inProject, check_id: integer().required() };

/** GitLab answers 401, not 403, on these routes. */
const explain = { 401: () => 'GitLab also answers so without GitLab Ultimate, or if your role is too low.' };

const settings = {
  name: text(),
  external_url: text('GitLab posts merge request events to it').secret(),
  shared_secret: text('Signs those requests (HMAC)').secret(),
  ...branchScope,
};

function checkList(names: Pick<ActionInfo, 'id' | 'tool' | 'description' | 'uses'>): Action {
  return rest({
    ...names,
    kind: 'read',
    needs,
    route: `GET ${CHECKS}`,
    params: { ...inProject, reveal: flag("Show the URLs' queries, which may be secret").notSent() },
    explain,
    reshape: withoutQuery,
    list: 'status_checks',
    show,
  });
}

export default [
  checkList({
    id: 'external_status_check.list_project',
    uses: ['external_status_check.list_project_checks'],
    tool: 'gitlab_list_project_external_status_checks',
    description: "List a project's external status checks: outside services that must pass its merge requests.",
  }),
  checkList({
    id: 'external_status_check.list_project_checks',
    tool: 'gitlab_list_project_status_checks',
    description: 'The same as external_status_check.list_project.',
    uses: ['external_status_check.list_project'],
  }),
  rest({
    id: 'external_status_check.create_project',
    tool: 'gitlab_create_project_external_status_check',
    kind: 'write',
    needs: toManage,
    description:
      'Add an external status check to a project: an outside service that passes or fails its merge requests.',
    keywords: 'compliance gate third party',
    route: `POST ${CHECKS}`,
    params: {
      ...inProject,
      ...settings,
      name: settings.name.required(),
      external_url: settings.external_url.required().confirming((url) => sending(SENT, url)),
    },
    prepare: async (input, call) => ({ protected_branch_ids: await protectedBranchIds(call, input) }),
    explain,
    reshape: noteUnsigned,
    show,
  }),
  rest({
    id: 'external_status_check.update_project',
    tool: 'gitlab_update_project_external_status_check',
    kind: 'write',
    confirms: true,
    needs: toManage,
    description: "Change an external status check's name, URL, secret or branches.",
    keywords: 'edit',
    route: `PUT ${CHECKS}/:check_id`,
    params: { ...one, ...settings },
    atLeastOne: [Object.keys(settings)],
    async prepare(input, call) {
      const { external_url } = input;
      const protected_branch_ids = await protectedBranchIds(call, input);
      const check = await storedCheck(call, input);
      await confirmAny(call, [
        external_url !== undefined && external_url !== check?.external_url && sending(SENT, external_url),
        check && narrowing('the check', check.protected_branches, protected_branch_ids),
      ]);
      return { protected_branch_ids };
    },
    explain,
    reshape: noteUnsigned,
    show,
  }),
  rest({
    id: 'external_status_check.delete_project',
    tool: 'gitlab_delete_project_external_status_check',
    kind: 'destructive',
    needs: toManage,
    description: 'Delete an external status check from a project.',
    keywords: 'remove',
    route: `DELETE ${CHECKS}/:check_id`,
    params: one,
    // GitLab answers 204 whether or not its service has deleted it.
    async reshape(reply, input, call) {
      if (await storedCheck(call, input))
        throw new ActionError(
          'gitlab',
          'GitLab answered with success, but the check is still there. Deleting it needs the Maintainer role.',
        );
      return reply;
    },
    explain,
  }),
  rest({
    id: 'external_status_check.list_project_mr_checks',
    tool: 'gitlab_list_project_mr_external_status_checks',
    kind: 'read',
    needs,
    description: "List a merge request's external status checks, each passed, failed or pending.",
    keywords: 'results blocking',
    route: `GET ${mergeRequest.path}/status_checks`,
    params: inMergeRequest,
    explain,
    list: 'status_checks',
    show: fields('id name status'),
  }),
  rest({
    id: 'external_status_check.set_project_mr_status',
    tool: 'gitlab_set_project_mr_external_status_check_status',
    kind: 'write',
    needs,
    description: 'Report the result of an external status check on a merge request: mark it passed, failed or pending.',
    keywords: 'respond',
    route: `POST ${mergeRequest.path}/status_check_responses`,
    params: {
      ...inMergeRequest,
      external_status_check_id: integer().required(),
      sha: text("The merge request's head").required(),
      status: choice(['passed', 'failed', 'pending']).required(),
    },
    prepare: async (input, call) => ({ sha: await expectedHead(call, input) }),
    explain,
    show: fields('id external_status_check.id external_status_check.name merge_request.iid'),
  }),
  rest({
    id: 'external_status_check.retry_project',
    tool: 'gitlab_retry_failed_external_status_check_for_project_mr',
    kind: 'write',
    needs: { ...needs, role: 'Developer' },
    description: 'Retry a failed external status check of a merge request.',
    keywords: 'rerun again',
    route: `POST ${mergeRequest.path}/status_checks/:check_id/retry`,
    params: { ...inMergeRequest, ...one },
    explain,
    reshape: queued('The check is pending again, and GitLab will call its service.'),
  }),
];

/** GitLab has no route for one check. */
function storedCheck(call: Call, input: JsonObject): Promise<StatusCheck | undefined> {
  return findRow(call.gitlab.all<StatusCheck>(fillPath(CHECKS, input)), ({ id }) => id === input.check_id);
}

/** An older GitLab drops the secret. */
function noteUnsigned(check: StatusCheck | undefined, input: JsonObject, call: Call): unknown {
  if (input.shared_secret && !check?.hmac)
    call.note('GitLab did not take shared_secret, so its requests are not signed.');
  return withoutQuery(check, input);
}

/** A service's key goes in the query, which GitLab too hides wherever more than Maintainers see the URL. */
function withoutQuery(check: StatusCheck | StatusCheck[] | undefined, input: JsonObject): unknown {
  if (Array.isArray(check)) return check.map((each) => withoutQuery(each, input));
  return check && !input.reveal
    ? { ...check, external_url: check.external_url?.replace(/\?.+/s, `?${REDACTED}`) }
    : check;
}
