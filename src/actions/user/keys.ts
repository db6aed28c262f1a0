import { type Action, choice, fields, rest, text } from '../../core/action/index.js';
import { publicKey } from '../families/credentials.js';
import { requiredId } from '../params/id.js';
import { expiryTime } from '../params/time.js';
import { type Account, namesIn, OTHER, OWN } from './account.js';

const sshKeyRow = fields('id title usage_type created_at expires_at last_used_at');
const gpgKeyRow = fields('id created_at');

function sshKeyActions(account: Account): Action[] {
  const { whose, route, params, needs } = account;
  const one = { ...params, key_id: requiredId };
  return [
    rest({
      ...namesIn(account, 'ssh_keys'),
      kind: 'read',
      description: `List ${whose} SSH keys, with their expiry and last use.`,
      route: `GET ${route}/keys`,
      params,
      list: 'keys',
      show: sshKeyRow,
    }),
    rest({
      ...namesIn(account, 'get_ssh_key'),
      kind: 'read',
      description: `Get one of ${whose} SSH keys, with its public key.`,
      route: `GET ${route}/keys/:key_id`,
      params: one,
      show: [...sshKeyRow, 'key'],
    }),
    rest({
      ...namesIn(account, 'add_ssh_key'),
      kind: 'write',
      description: `Add a public SSH key to ${whose} account.`,
      keywords: 'upload register new laptop',
      needs,
      route: `POST ${route}/keys`,
      params: {
        ...params,
        title: text().required(),
        key: publicKey.required().granting('open the account to an SSH key'),
        expires_at: expiryTime,
        usage_type: choice(['auth_and_signing', 'auth', 'signing']),
      },
      show: sshKeyRow,
    }),
    rest({
      ...namesIn(account, 'delete_ssh_key'),
      kind: 'destructive',
      description: `Delete one of ${whose} SSH keys.`,
      keywords: 'remove revoke',
      needs,
      route: `DELETE ${route}/keys/:key_id`,
      params: one,
    }),
  ];
}

function gpgKeyActions(account: Account): Action[] {
  const { whose, route, params, needs } = account;
  const one = { ...params, key_id: requiredId };
  return [
    rest({
      ...namesIn(account, 'gpg_keys'),
      kind: 'read',
      description: `List ${whose} GPG keys for signing commits.`,
      keywords: 'pgp',
      route: `GET ${route}/gpg_keys`,
      params,
      list: 'keys',
      show: gpgKeyRow,
    }),
    rest({
      ...namesIn(account, 'get_gpg_key'),
      kind: 'read',
      description: `Get one of ${whose} GPG keys, with its public key.`,
      route: `GET ${route}/gpg_keys/:key_id`,
      params: one,
      show: [...gpgKeyRow, 'key'],
    }),
    rest({
      ...namesIn(account, 'add_gpg_key'),
      kind: 'write',
      description: `Add a public GPG key to ${whose} account, so that commits signed with it show as verified.`,
      keywords: 'upload pgp',
      needs,
      route: `POST ${route}/gpg_keys`,
      params: { ...params, key: publicKey.required() },
      show: gpgKeyRow,
    }),
    rest({
      ...namesIn(account, 'delete_gpg_key'),
      kind: 'destructive',
      description: `Delete one of ${whose} GPG keys.`,
      keywords: 'remove pgp',
      needs,
      route: `DELETE ${route}/gpg_keys/:key_id`,
      params: one,
    }),
  ];
}

const keyOwner = {
  kind: 'read',
  needs: OTHER.needs,
  show: [...sshKeyRow, ...fields('user.id user.username user.name user.state')],
} as const;

/** GitLab wants the `SHA256:` that it leaves off its own fingerprints, and refuses the `MD5:` of ssh-keygen. */
const fingerprint = text('SHA256:… or MD5').reading((given) =>
  given
    .trim()
    .replace(/^MD5:/i, '')
    .replace(/^(?:SHA256:)?([A-Za-z\d+/]{43})=?$/i, 'SHA256:$1'),
);

export const keyActions = [
  ...[OWN, OTHER].flatMap((account) => [...sshKeyActions(account), ...gpgKeyActions(account)]),
  rest({
    ...keyOwner,
    id: 'user.key_get_with_user',
    tool: 'gitlab_get_key_with_user',
    description: "Find whose SSH key has an id, as GitLab's logs give it.",
    keywords: 'owner who owns belongs',
    route: 'GET /keys/:key_id',
    params: { key_id: requiredId },
  }),
  rest({
    ...keyOwner,
    id: 'user.key_get_by_fingerprint',
    tool: 'gitlab_get_key_by_fingerprint',
    description: 'Find whose SSH key or deploy key has a fingerprint.',
    keywords: 'owner who owns belongs sha256 md5',
    route: 'GET /keys',
    params: { fingerprint: fingerprint.required() },
  }),
];
