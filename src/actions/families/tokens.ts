// Access tokens: personal, project, group, impersonation and service accounts' tokens are one kind of record in GitLab.
import {
  type Action,
  type ActionInfo,
  type Call,
  choice,
  date,
  fillPath,
  findRow,
  flag,
  type GitLabApi,
  type JsonObject,
  list,
  type Params,
  rest,
  type RestAction,
  text,
  type View,
} from '../../core/action/index.js';
import { type AccessToken, accessTokenRow, accessTokenView } from '../entities/access-token.js';
import { requiredId } from '../params/id.js';
import { pastTime } from '../params/time.js';
import { refuseTokenInUse, requireOwnToken, returnsToken, tokenInUse } from './credentials.js';
import { withLostReplyAdvice, sameLifetime, takeRotationTurn } from './token-rotation.js';

/** Whose tokens they are. */
export interface TokenHolder {
  /** As in "project access token". */
  readonly noun: string;
  /** The route of the list. */
  readonly route: `/${string}`;
  readonly params: Params;
  readonly needs?: ActionInfo['needs'];
  /** Further fields of its tokens. */
  readonly show?: View;
  /** GitLab has no route that reads one of its tokens. */
  readonly isOnlyListed?: boolean;
  /** Looks up the ids in its route. */
  prepare?(input: JsonObject, call: Call): Promise<JsonObject>;
}

/** An action's names, and what differs from the family. `params` are added to the family's, or replace them by name. */
type TokenAction = Pick<ActionInfo, 'id' | 'tool' | 'needs' | 'keywords' | 'topic' | 'knownAs' | 'exactlyOne'> & {
  readonly description?: string;
  readonly params?: Params;
};

const SORTS = ['created', 'expires', 'last_used', 'name'].flatMap((order) => [`${order}_asc`, `${order}_desc`]);

export const tokenState = choice(['active', 'inactive']);

const tokenScopes = list(text(), 'Such as api, read_api, read_repository, write_repository, read_registry');

/** Each list got them in a version of its own. */
export function tokenFilters(needs?: ActionInfo['needs']): Params {
  const filters = {
    search: text('Part of the name'),
    revoked: flag(),
    created_after: pastTime('ISO 8601'),
    created_before: pastTime('ISO 8601'),
    last_used_after: pastTime('ISO 8601'),
    last_used_before: pastTime('ISO 8601'),
  };
  const since = needs ?? { version: '17.10' };
  return {
    ...Object.fromEntries(Object.entries(filters).map(([name, param]) => [name, needs ? param.needing(needs) : param])),
    expires_after: date().needing(since),
    expires_before: date().needing(since),
    sort: choice(SORTS).needing(since),
  };
}

type SharedParts = Omit<TokenAction, 'params'> &
  Pick<RestAction<Params>, 'params' | 'explain'> &
  Required<Pick<TokenHolder, 'prepare'>>;

function common(holder: TokenHolder, { params, ...named }: TokenAction, own: Params): SharedParts {
  return {
    needs: holder.needs,
    prepare: async (input, call) => (await holder.prepare?.(input, call)) ?? {},
    explain: { 401: () => 'GitLab also answers so where the token does not exist, or you may not manage it.' },
    ...named,
    params: { ...holder.params, ...own, ...params },
  };
}

const viewOf = ({ show = [] }: TokenHolder): string[] => [...accessTokenView, ...show];

/** A new token may read what is internal anywhere on the instance, so no allowed project confines it. */
const issuing = (holder: TokenHolder) =>
  ({ ...returnsToken, reach: 'instance', show: [...viewOf(holder), 'token'] }) as const;

export function tokenList(holder: TokenHolder, named: TokenAction): Action {
  return rest({
    kind: 'read',
    description: `List ${holder.noun}s with their scopes, expiry and last use, without their values.`,
    keywords: 'expiring expired unused audit',
    route: `GET ${holder.route}`,
    list: 'tokens',
    show: [...accessTokenRow, ...(holder.show ?? [])],
    ...common(holder, named, { state: tokenState }),
  });
}

export function tokenGet(holder: TokenHolder, named: TokenAction): Action {
  return rest({
    kind: 'read',
    description: `Get one ${holder.noun}'s scopes, expiry and last use, without its value.`,
    route: `GET ${holder.route}/:token_id`,
    show: viewOf(holder),
    ...common(holder, named, { token_id: requiredId }),
  });
}

export function tokenCreate(holder: TokenHolder, named: TokenAction): Action {
  return rest({
    kind: 'write',
    description: `Create a new ${holder.noun}. Only this shows its value.`,
    keywords: 'generate make issue api key',
    route: `POST ${holder.route}`,
    ...issuing(holder),
    ...common(holder, named, {
      name: text().required().granting(`create a new ${holder.noun}`),
      scopes: tokenScopes.required().confirming((scopes) => `give it the scopes ${scopes.join(', ')}`),
      expires_at: date(),
      description: text().needing({ version: '17.7' }),
    }),
  });
}

export function tokenRevoke(holder: TokenHolder, named: TokenAction): Action {
  const shared = common(holder, named, { token_id: requiredId });
  return rest({
    kind: 'destructive',
    description: `Revoke one ${holder.noun}, so that it stops working.`,
    keywords: 'delete remove disable invalidate leaked',
    route: `DELETE ${holder.route}/:token_id`,
    ...shared,
    async prepare(input, call) {
      await refuseTokenInUse(call, input.token_id, 'access.token_personal_revoke_self');
      return shared.prepare(input, call);
    },
  });
}

async function storedToken(
  holder: TokenHolder,
  input: JsonObject,
  gitlab: GitLabApi,
): Promise<AccessToken | undefined> {
  if (!holder.isOnlyListed) return gitlab.get<AccessToken>(fillPath(`${holder.route}/:token_id`, input));
  const tokens = gitlab.all<AccessToken>(fillPath(holder.route, input), { revoked: false });
  return findRow(tokens, ({ id }) => id === input.token_id);
}

const newExpiry = date("YYYY-MM-DD; by default after the old token's lifetime").needing({ version: '16.6' });

export function tokenRotate(holder: TokenHolder, named: TokenAction): Action {
  const danger = `end that ${holder.noun} at once, and show a new one`;
  const shared = common(holder, named, { token_id: requiredId.granting(danger), expires_at: newExpiry });
  const action = rest({
    kind: 'destructive',
    description: `Rotate one ${holder.noun}: the old value stops working, and only this shows the new one.`,
    keywords: 'renew regenerate refresh replace extend',
    route: `POST ${holder.route}/:token_id/rotate`,
    ...issuing(holder),
    ...shared,
    async prepare(input, call) {
      await takeRotationTurn(call);
      await refuseTokenInUse(call, input.token_id, 'access.token_personal_rotate_self');
      const ids = await shared.prepare(input, call);
      return {
        ...ids,
        ...(await sameLifetime(input, call, (gitlab) => storedToken(holder, { ...input, ...ids }, gitlab))),
      };
    },
  });
  return withLostReplyAdvice(action, 'List the tokens: if this one is inactive, rotate its successor to get a value.');
}

export function tokenRotateSelf(holder: TokenHolder, named: TokenAction): Action {
  const action = rest({
    kind: 'write',
    confirms: true,
    description: `Rotate the ${holder.noun} that this server itself uses. Calls fail until it is given the new one.`,
    keywords: 'renew regenerate current own',
    route: `POST ${holder.route}/self/rotate`,
    ...issuing(holder),
    ...common(holder, named, { expires_at: newExpiry }),
    explain: { 405: () => `The token in use is not a ${holder.noun}.` },
    async prepare(input, call) {
      requireOwnToken(call);
      await call.confirm(
        "end the token that this server itself uses, so that every call fails until it is given the new one, and show that token, which works on GitLab directly, outside this server's limits",
      );
      await takeRotationTurn(call);
      await tokenInUse(call);
      return sameLifetime(input, call, (gitlab) =>
        gitlab.get<AccessToken>(fillPath('/personal_access_tokens/self', {})),
      );
    },
    // The old token is dead now, so nothing more may be asked of GitLab.
    reshape(body, input, call) {
      call.note('The token in use has ended. Put the new one where it was set, such as GITLAB_TOKEN, and reconnect.');
      return returnsToken.reshape(body, input, call);
    },
  });
  return withLostReplyAdvice(action, 'If calls now fail with 401, it was rotated: make a new token in GitLab.');
}
