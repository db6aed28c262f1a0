// A project's Terraform states. Their content holds secrets, and none of these actions reads it.
import {
  ActionError,
  type Call,
  fields,
  fullPathOf,
  globalId,
  graphql,
  graphqlGet,
  inProject,
  type InputOf,
  integer,
  rest,
  text,
} from '../../core/action/index.js';

interface TerraformState {
  id: number;
  locked_at?: string | null;
  locked_by_user?: { username?: string } | null;
}

const STATE = 'project(fullPath: $project_path).terraformState';
const ROUTE = '/projects/:project_id/terraform/state/:name';
const needs = { role: 'Maintainer' } as const;
const name = text("The state's name").required();
const project_path = inProject.project_id;
const lookedUp = { project_id: inProject.project_id.notSent(), name: name.notSent() };

const stateView = fields('name locked_at locked_by_user.username latest_version.serial updated_at');
const more = fields('created_at deleted_at latest_version.created_at latest_version.created_by_user.username');

async function stateOf({ project_id, name }: InputOf<typeof lookedUp>, call: Call): Promise<TerraformState> {
  const values = { project_path: await fullPathOf(call, 'project', project_id), name };
  return graphqlGet<TerraformState>(call, STATE, values, fields('id locked_at locked_by_user.username'));
}

const idOf = ({ id }: TerraformState): string => globalId('Terraform::State', id);

const lockOf = ({ locked_by_user, locked_at }: TerraformState): string =>
  `the lock that ${locked_by_user?.username ?? 'someone'} has held since ${locked_at}`;

export const terraformActions = [
  graphql({
    id: 'admin.terraform_state_list',
    tool: 'gitlab_list_terraform_states',
    kind: 'read',
    needs: { role: 'Developer' },
    description: "List a project's Terraform or OpenTofu states, and who has each locked.",
    keywords: 'tfstate infrastructure',
    query: `${STATE}s`,
    params: { project_path },
    list: 'states',
    counted: true,
    show: stateView,
    more,
  }),
  graphql({
    id: 'admin.terraform_state_get',
    tool: 'gitlab_get_terraform_state',
    kind: 'read',
    needs: { role: 'Developer' },
    description: "Get a Terraform state's lock and latest version, without its content.",
    keywords: 'tfstate opentofu serial who holds locked',
    query: STATE,
    params: { project_path, name },
    show: [...stateView, ...more],
  }),
  // REST's routes for locking and unlocking would create a state whose name is mistyped.
  graphql({
    id: 'admin.terraform_state_lock',
    tool: 'gitlab_lock_terraform_state',
    kind: 'write',
    needs,
    description: 'Lock a Terraform state, so that no run can change it until it is unlocked.',
    keywords: 'tfstate opentofu freeze',
    mutation: 'terraformStateLock',
    params: lookedUp,
    prepare: async (input, call) => ({ id: idOf(await stateOf(input, call)) }),
  }),
  graphql({
    id: 'admin.terraform_state_unlock',
    tool: 'gitlab_unlock_terraform_state',
    kind: 'write',
    confirms: true,
    needs,
    description: 'Unlock a Terraform state by force, whoever has locked it.',
    keywords: 'tfstate opentofu stuck release locked nobody stale',
    mutation: 'terraformStateUnlock',
    params: lookedUp,
    async prepare(input, call) {
      const state = await stateOf(input, call);
      if (state.locked_at)
        await call.confirm(`break ${lockOf(state)}, which can corrupt the state if a run still uses it`);
      else call.note('It was not locked.');
      return { id: idOf(state) };
    },
  }),
  rest({
    id: 'admin.terraform_state_delete',
    tool: 'gitlab_delete_terraform_state',
    kind: 'destructive',
    needs,
    description: 'Delete a Terraform state with all its versions. The infrastructure stays, untracked.',
    keywords: 'remove tfstate opentofu',
    route: `DELETE ${ROUTE}`,
    graphql: { query: STATE },
    params: { ...inProject, name },
    // GitLab keeps a locked state, and answers 200 all the same.
    async prepare(input, call) {
      const state = await stateOf(input, call);
      if (!state.locked_at) return {};
      throw new ActionError(
        'refused',
        `Nothing was deleted, because of ${lockOf(state)}. See admin.terraform_state_unlock.`,
      );
    },
  }),
  rest({
    id: 'admin.terraform_version_delete',
    tool: 'gitlab_delete_terraform_state_version',
    kind: 'destructive',
    needs,
    description: 'Delete one version of a Terraform state. If it is the latest, the one before becomes current.',
    keywords: 'remove tfstate opentofu serial',
    route: `DELETE ${ROUTE}/versions/:serial`,
    params: { ...inProject, name: name.escapingDots(), serial: integer(undefined, { minimum: 0 }).required() },
  }),
];
