import { type ActionInfo, fields, flag, inProject, rest, text } from '../../core/action/index.js';
import { publicKey } from '../families/credentials.js';
import { requiredId } from '../params/id.js';
import { userParam } from '../params/lookups.js';
import { ADMINISTRATOR } from '../params/needs.js';
import { expiryTime } from '../params/time.js';

const KEYS = '/projects/:project_id/deploy_keys';
const KEY = `${KEYS}/:deploy_key_id`;

const keyRow = fields('id title fingerprint_sha256 expires_at last_used_at');
const projectKeyRow = [...keyRow, 'can_push'];
const projectKeyView = [...projectKeyRow, 'key', 'created_at'];

const named = (name: string): Pick<ActionInfo, 'id' | 'tool'> => ({
  id: `access.deploy_key_${name}`,
  tool: `gitlab_deploy_key_${name}`,
});
const maintainer = { role: 'Maintainer' } as const;

const ADMITS = 'open the repository to an SSH key';

const oneKey = { ...inProject, deploy_key_id: requiredId };
const canPush = flag('Write access').confirming((pushes) => pushes && 'let that key push');
const newKey = { title: text().required(), key: publicKey.required(), expires_at: expiryTime };

export const deployKeyActions = [
  rest({
    ...named('list_project'),
    kind: 'read',
    description: "List a project's deploy keys, the SSH keys with which machines clone or push.",
    needs: maintainer,
    route: `GET ${KEYS}`,
    params: inProject,
    list: 'deploy_keys',
    show: projectKeyRow,
  }),
  rest({
    ...named('get'),
    kind: 'read',
    description: 'Get one deploy key of a project, with its public key.',
    needs: maintainer,
    route: `GET ${KEY}`,
    params: oneKey,
    show: projectKeyView,
  }),
  rest({
    ...named('add'),
    kind: 'write',
    description: 'Add a deploy key to a project: a public SSH key with which a machine can clone it, or also push.',
    keywords: 'create server read-only',
    needs: maintainer,
    route: `POST ${KEYS}`,
    params: { ...inProject, ...newKey, key: newKey.key.granting(ADMITS), can_push: canPush },
    reshape(key: { title?: string } | undefined, { title }, call) {
      if (key?.title !== undefined && key.title !== title.trim())
        call.note('GitLab had this key already, and kept its title and expiry.');
      return key;
    },
    show: projectKeyRow,
  }),
  rest({
    ...named('enable'),
    kind: 'write',
    description: 'Enable an existing deploy key, from another project or the instance, in this project too.',
    keywords: 'reuse share',
    needs: maintainer,
    route: `POST ${KEY}/enable`,
    params: { ...inProject, deploy_key_id: requiredId.granting(ADMITS) },
    show: keyRow,
  }),
  rest({
    ...named('update'),
    kind: 'write',
    description: 'Rename a deploy key, or change whether it can push to a project.',
    keywords: 'write access read-only',
    needs: maintainer,
    route: `PUT ${KEY}`,
    params: { ...oneKey, title: text('Kept if other projects use the key'), can_push: canPush },
    atLeastOne: [['title', 'can_push']],
    show: projectKeyRow,
  }),
  rest({
    ...named('delete'),
    kind: 'destructive',
    description: 'Remove a deploy key from a project. It is deleted if no other project uses it.',
    keywords: 'revoke disable',
    needs: maintainer,
    route: `DELETE ${KEY}`,
    params: oneKey,
  }),
  rest({
    ...named('list_user_project'),
    kind: 'read',
    description: 'List the deploy keys of all projects that both you and a user maintain.',
    route: 'GET /users/:user_id/project_deploy_keys',
    params: { user_id: userParam.required() },
    list: 'deploy_keys',
    show: keyRow,
  }),
  rest({
    ...named('list_all'),
    kind: 'read',
    description: 'List every deploy key on the instance, with the projects that it can push to.',
    needs: ADMINISTRATOR,
    route: 'GET /deploy_keys',
    params: { public: flag('Only those that any project may enable') },
    list: 'deploy_keys',
    show: [...keyRow, 'projects_with_write_access.path_with_namespace'],
  }),
  rest({
    ...named('add_instance'),
    kind: 'write',
    description: 'Add a public deploy key to the instance, which any project may then enable.',
    keywords: 'create global',
    needs: { ...ADMINISTRATOR, version: '17.5' },
    route: 'POST /deploy_keys',
    params: newKey,
    show: keyRow,
  }),
];
