import {
  type Call,
  choice,
  fields,
  flag,
  inProject,
  integer,
  list,
  queued,
  rest,
  text,
} from '../../core/action/index.js';
import { sending } from '../params/exposure.js';

/** @route GET /projects/:id/remote_mirrors/:mirror_id */
interface PushMirror {
  id: number;
  enabled?: boolean;
}

const MIRRORS = '/projects/:project_id/remote_mirrors';

const needs = { role: 'Maintainer' } as const;
const explain = {
  401: () => 'GitLab also answers so if you are no Maintainer, or if mirroring is off on the instance.',
};
const one = { ...inProject, mirror_id: integer().required() };

const rowView = fields('id url enabled update_status last_successful_update_at last_error');
const show = [
  ...rowView,
  ...fields('auth_method only_protected_branches mirror_branch_regex keep_divergent_refs host_keys'),
];

const settings = {
  enabled: flag(),
  keep_divergent_refs: flag('Do not overwrite branches that have diverged there'),
  only_protected_branches: flag(),
  mirror_branch_regex: text('Only the branches that match').keepingEmpty().needing({ tier: 'Premium' }),
  auth_method: choice(['password', 'ssh_public_key']),
  host_keys: list(text(), "The SSH host's keys, such as ssh-ed25519 AAAA…; the whole set")
    .repliedAs(null)
    .needing({ version: '18.4' }),
};
const atMostOne = [['only_protected_branches', 'mirror_branch_regex']];

export const pushMirrorActions = [
  rest({
    id: 'project.mirror_list',
    tool: 'gitlab_list_project_mirrors',
    kind: 'read',
    needs,
    description: "List a project's push mirrors, with their status and last errors.",
    keywords: 'remote repository mirroring failing',
    route: `GET ${MIRRORS}`,
    params: inProject,
    explain,
    list: 'mirrors',
    show: rowView,
  }),
  rest({
    id: 'project.mirror_get',
    tool: 'gitlab_get_project_mirror',
    kind: 'read',
    needs,
    description: 'Get one push mirror of a project, with its settings.',
    keywords: 'remote',
    route: `GET ${MIRRORS}/:mirror_id`,
    params: one,
    explain,
    show,
  }),
  rest({
    id: 'project.mirror_get_public_key',
    tool: 'gitlab_get_project_mirror_public_key',
    kind: 'read',
    needs: { ...needs, version: '17.9' },
    description: 'Get the SSH public key of a push mirror, to add on the remote side.',
    route: `GET ${MIRRORS}/:mirror_id/public_key`,
    params: one,
    explain: { ...explain, 404: () => 'GitLab also answers so for a mirror that signs in with a password.' },
  }),
  rest({
    id: 'project.mirror_add',
    tool: 'gitlab_add_project_mirror',
    kind: 'write',
    needs,
    description:
      'Add a push mirror, which keeps copying the repository to another Git host. It starts only with enabled: true.',
    keywords: 'create remote mirroring github backup replicate',
    route: `POST ${MIRRORS}`,
    params: {
      ...inProject,
      url: text('Git URL, with the user and password if it needs them')
        .secret()
        .required()
        .confirming((url) => `${sending('the repository', url)}, where it may overwrite branches`),
      ...settings,
    },
    atMostOne,
    explain,
    reshape(mirror: PushMirror | undefined, _input, call: Call) {
      if (mirror?.enabled === false)
        call.note(`It pushes nothing until project.mirror_edit sets enabled: true for mirror_id: ${mirror.id}.`);
      return mirror;
    },
    show,
  }),
  rest({
    id: 'project.mirror_edit',
    tool: 'gitlab_edit_project_mirror',
    kind: 'write',
    needs,
    description: 'Turn a push mirror on or off, or change which branches it pushes. Its URL cannot be changed.',
    keywords: 'update pause enable disable remote',
    route: `PUT ${MIRRORS}/:mirror_id`,
    params: {
      ...one,
      ...settings,
      enabled: settings.enabled.confirming(
        (isOn) => isOn && 'push the repository to the mirror, where it may overwrite branches',
      ),
      keep_divergent_refs: settings.keep_divergent_refs.confirming(
        (keeps) => !keeps && 'overwrite branches that have diverged on the mirror',
      ),
      only_protected_branches: settings.only_protected_branches.confirming(
        (only) => !only && 'push unprotected branches to the mirror too',
      ),
      mirror_branch_regex: settings.mirror_branch_regex.confirming(() => 'change which branches go to the mirror'),
    },
    atLeastOne: [Object.keys(settings)],
    atMostOne,
    explain,
    show,
  }),
  rest({
    id: 'project.mirror_force_push',
    tool: 'gitlab_force_push_mirror_update',
    kind: 'destructive',
    needs: { ...needs, version: '16.11' },
    description:
      'Update a push mirror now. Unless it keeps divergent refs, that overwrites what differs on the remote.',
    keywords: 'sync trigger',
    route: `POST ${MIRRORS}/:mirror_id/sync`,
    params: one,
    explain: { ...explain, 400: () => 'GitLab answers so for a mirror that is not enabled.' },
    reshape: queued('GitLab will push, unless it is doing so already. project.mirror_get shows how it went.'),
  }),
  rest({
    id: 'project.mirror_delete',
    tool: 'gitlab_delete_project_mirror',
    kind: 'destructive',
    needs,
    description: 'Delete a push mirror with its credentials. The remote repository stays.',
    keywords: 'remove stop mirroring',
    route: `DELETE ${MIRRORS}/:mirror_id`,
    params: one,
    explain,
  }),
];
