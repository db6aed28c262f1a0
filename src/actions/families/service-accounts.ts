// A service account is a user for automation. It belongs to a project or group, and signs in only with its tokens.
import {
  type Action,
  ActionError,
  type ActionInfo,
  applyView,
  defineAction,
  fieldsParam,
  fillPath,
  rest,
  text,
} from '../../core/action/index.js';
import { type ServiceAccount, serviceAccountRow, serviceAccountView } from '../entities/service-account.js';
import { userParam } from '../params/lookups.js';
import { sorting } from '../params/sorting.js';
import type { Container } from './containers.js';
import { tokenCreate, tokenFilters, type TokenHolder, tokenList, tokenRevoke, tokenRotate } from './tokens.js';
import { hardDelete } from './user-deletion.js';

const identity = {
  name: text(),
  username: text(),
  // Until the address is confirmed, the reply has it as unconfirmed_email.
  email: text().repliedAs(null),
};

const keywords = 'bot robot machine user automation';

export function serviceAccountActions({ noun, route: owner, params, managerRole }: Container): Action[] {
  const route = `${owner}/service_accounts` as const;
  const one = { ...params, service_account_id: userParam.described("The account's user id or username").required() };
  const named = (name: string, inGroupsSince: `${number}.${number}`): Pick<ActionInfo, 'id' | 'needs'> => ({
    id: `${noun}.service_account_${name}`,
    needs: noun === 'group' ? { version: inGroupsSince, role: 'Owner' } : { version: '18.9', role: 'Maintainer' },
  });
  const holder: TokenHolder = {
    noun: `${noun} service account token`,
    route: `${route}/:service_account_id/personal_access_tokens`,
    params: one,
    isOnlyListed: true,
  };
  const list = named('list', '17.1');
  return [
    rest({
      ...list,
      kind: 'read',
      description: `List a ${noun}'s service accounts.`,
      keywords,
      route: `GET ${route}`,
      params: { ...params, ...sorting('id', 'username') },
      list: 'service_accounts',
      show: serviceAccountRow,
    }),
    defineAction({
      ...named('get', '17.1'),
      kind: 'read',
      uses: [list.id],
      description: `Get one service account of a ${noun}.`,
      params: { ...one, ...fieldsParam },
      // GitLab has no route for one account.
      async run(input, call) {
        for await (const account of call.gitlab.all<ServiceAccount>(fillPath(route, input)))
          if (account.id === Number(input.service_account_id))
            return applyView(account, serviceAccountView, input, call);
        throw new ActionError(
          'input',
          `User ${input.service_account_id} is no service account of this ${noun}. See ${list.id}.`,
        );
      },
    }),
    rest({
      ...named('create', '16.1'),
      kind: 'write',
      description: `Create a service account in a ${noun}. It can do nothing until it has a token and is added as a member.`,
      keywords: `new ${keywords}`,
      route: `POST ${route}`,
      params: { ...params, ...identity, email: identity.email.needing({ version: '17.9' }) },
      explain: {
        403: () =>
          `It needs the ${managerRole} role, and GitLab Premium before 18.11. An instance may also leave this to its administrators.`,
      },
      show: serviceAccountView,
    }),
    rest({
      ...named('update', '17.10'),
      kind: 'write',
      description: `Change the name, username or email of a ${noun}'s service account.`,
      keywords: `rename edit ${keywords}`,
      route: `PATCH ${route}/:service_account_id`,
      params: { ...one, ...identity, email: identity.email.needing({ version: '18.2' }) },
      atLeastOne: [Object.keys(identity)],
      show: serviceAccountView,
    }),
    rest({
      ...named('delete', '17.1'),
      kind: 'destructive',
      usesWith: { hard_delete: 'group.delete' },
      description: `Delete a service account of a ${noun}, with its tokens.`,
      keywords,
      route: `DELETE ${route}/:service_account_id`,
      params: { ...one, hard_delete: hardDelete },
      reshape: () => ({
        status: 'scheduled',
        message: `GitLab deletes the account in the background. Check with ${list.id}.`,
      }),
    }),
    tokenList(holder, { ...named('pat_list', '17.11'), params: tokenFilters() }),
    tokenCreate(holder, named('pat_create', '16.1')),
    tokenRevoke(holder, named('pat_revoke', '17.11')),
    tokenRotate(holder, named('pat_rotate', '16.1')),
  ];
}
