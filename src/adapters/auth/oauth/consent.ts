import { text } from 'node:stream/consumers';
import { Inject, Injectable } from '@nestjs/common';
import { errors, type Interaction, type InteractionResults, type KoaContextWithOIDC, Provider } from 'oidc-provider';
import type { Config } from '../../../config/options.js';
import { CONFIG } from '../../../config/tokens.js';
import { Log } from '../../../core/ports/log.js';
import { AuthError } from '../authenticator.js';
import type { TokenPair } from '../../gitlab/oauth-configuration.js';
import { clearApprovalCookie, hasApprovalCookie, setApprovalCookie } from './approval-cookie.js';
import { GitLabApplication, problemIn } from './gitlab-application.js';
import { Grants } from './grants.js';
import { TTL_MS } from './lifetimes.js';
import { consentPage, EXPIRED, sendPage } from './pages.js';
import { type GrantScope, ProtectedResource } from './protected-resource.js';
import { matchesSecret, newSecret } from './secrets.js';
import { Vault } from './vault.js';

const MAX_FORM_BYTES = 1024;

const DENIED: InteractionResults = { error: 'access_denied', error_description: 'The user did not allow access.' };

/** The client's request, as the library has checked it. */
interface AuthorizationParams {
  readonly client_id: string;
  readonly redirect_uri: string;
  readonly scope: string;
  readonly resource: string | string[];
}

/** That one browser's user has allowed one request of one client. It is stored under GitLab's `state`. */
interface Approval {
  readonly interactionId: string;
  readonly clientId: string;
  readonly cookie: string;
  readonly verifier: string;
}

const paramsOf = ({ params }: Interaction): AuthorizationParams => params as unknown as AuthorizationParams;

/**
 * A person's way from our consent page through GitLab and back. To GitLab all clients are one application, which it may
 * not ask about again. So we ask first, every time, and take GitLab's answer only from the browser that said yes.
 */
@Injectable()
export class Consent {
  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly provider: Provider,
    private readonly resource: ProtectedResource,
    private readonly application: GitLabApplication,
    private readonly grants: Grants,
    private readonly vault: Vault,
    private readonly log: Log,
  ) {}

  async ask(context: KoaContextWithOIDC): Promise<void> {
    const interaction = await this.interactionOf(context);
    const { client_id: clientId, redirect_uri: redirectUri } = paramsOf(interaction);
    const facts = {
      clientId,
      clientName: interaction.prompt.details.clientName as string | undefined,
      redirectUri,
      scope: this.scopeOf(interaction),
      gitlabUrl: this.config.gitlabUrl,
      serverUrl: this.resource.url,
      csrfToken: this.csrfTokenOf(interaction),
    };
    sendPage(context, consentPage(facts));
  }

  async takeAnswer(context: KoaContextWithOIDC): Promise<void> {
    const interaction = await this.interactionOf(context);
    const form = new URLSearchParams(context.request.length <= MAX_FORM_BYTES ? await text(context.req) : '');
    // A page on a sibling domain can plant the cookie of a request whose token it knows, but cannot fake its origin.
    const isOwnPage = context.get('origin') === this.resource.issuer;
    if (!isOwnPage || !matchesSecret(form.get('csrf'), this.csrfTokenOf(interaction)))
      throw new AuthError(403, "The answer did not come from this server's own page.");
    if (form.get('answer') !== 'allow') return this.finish(context, interaction, DENIED);

    const [state, cookie, verifier] = [newSecret(), newSecret(), newSecret()];
    const approval: Approval = {
      interactionId: interaction.uid,
      clientId: paramsOf(interaction).client_id,
      cookie,
      verifier,
    };
    await this.vault.set(`Approval:${state}`, approval, TTL_MS.approval);
    setApprovalCookie(context, { state, cookie });
    context.status = 303;
    context.redirect(await this.application.authorizationUrl(this.scopeOf(interaction), state, verifier));
  }

  /** GitLab's answer. */
  async takeCallback(context: KoaContextWithOIDC): Promise<void> {
    const query = new URLSearchParams(context.querystring);
    const state = query.get('state') ?? '';
    // Spent whoever brings it, so that a code which went to the wrong browser is of no use to anyone.
    const approval = await this.vault.take<Approval>(`Approval:${state}`);
    const browser = { state, cookie: approval?.cookie ?? '' };
    if (!approval || !hasApprovalCookie(context, browser)) throw new AuthError(400, EXPIRED);
    const interaction = await this.provider.Interaction.find(approval.interactionId);
    if (!interaction || paramsOf(interaction).client_id !== approval.clientId) throw new AuthError(400, EXPIRED);

    if (query.get('error') === 'access_denied') {
      clearApprovalCookie(context, browser);
      return this.finish(context, interaction, DENIED);
    }
    const { userId, pair } = await this.redeem(query, approval);
    const [accountId, scope] = [String(userId), paramsOf(interaction).scope];
    const grant = new this.provider.Grant({ accountId, clientId: approval.clientId });
    for (const indicator of [paramsOf(interaction).resource].flat()) grant.addResourceScope(indicator, scope);
    const grantId = await grant.save();
    await this.grants.begin(grantId, userId, pair);
    this.log.write('info', 'a user signed in', { caller: `user:${userId}`, client: approval.clientId, scope });
    await this.finish(context, interaction, { login: { accountId, remember: false }, consent: { grantId }, browser });
  }

  private async redeem(query: URLSearchParams, { verifier }: Approval): Promise<{ userId: number; pair: TokenPair }> {
    try {
      const code = query.get('code');
      if (!code)
        throw new Error(`GitLab answered ${/^\w{1,40}$/.exec(query.get('error') ?? '')?.[0] ?? 'with no code'}.`);
      const pair = await this.application.redeem(code, verifier);
      const userId = await this.application.ownerOf(pair.accessToken);
      if (userId === undefined) throw new Error("GitLab gave a token that is no user's.");
      return { userId, pair };
    } catch (error) {
      this.log.write('warn', 'GitLab did not complete a sign-in', { error: problemIn(error) });
      throw new AuthError(502, "GitLab did not complete the sign-in. The cause is in the server's log.");
    }
  }

  /** The request that this browser began. */
  private interactionOf({ req, res }: KoaContextWithOIDC): Promise<Interaction> {
    return this.provider.interactionDetails(req, res).catch((error: unknown) => {
      throw error instanceof errors.SessionNotFound ? new AuthError(400, EXPIRED) : error;
    });
  }

  private scopeOf(interaction: Interaction): GrantScope {
    return this.resource.scopesFor(paramsOf(interaction).scope)[0]!;
  }

  private csrfTokenOf({ uid }: Interaction): string {
    return this.vault.secretFor(`csrf:${uid}`);
  }

  /** Back to the library, which answers the client. */
  private async finish(
    context: KoaContextWithOIDC,
    interaction: Interaction,
    result: InteractionResults,
  ): Promise<void> {
    interaction.result = result;
    await interaction.persist();
    context.status = 303;
    context.redirect(interaction.returnTo);
  }
}
