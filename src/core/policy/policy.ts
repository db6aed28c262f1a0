import { type Action, changesData } from '../action/action.js';
import { FIND_TOOL, namesOf } from '../action/names.js';
import type { Caller } from '../common/caller.js';
import type { Catalog } from '../action/catalog.js';
import { canBeConfined } from './confinement/routes.js';
import { withOurNames } from '../action/input/other-names.js';
import { ActionError } from '../common/errors.js';
import type { JsonObject } from '../common/json.js';
import type { Settings } from '../common/settings.js';
import { isAboveTier } from '../common/tiers.js';
import { checkNameLengths } from './name-limit.js';
import { type CommandEffects, commandEffects } from './quick-actions.js';
import { leavesItsOwner, type Overlap, overlapOf } from './raw-reads.js';
import { type ApiAccess, apiAccessOf, readsWithApiScopeOnly, type TokenScopes } from './token-scopes.js';

const NO_SCOPE =
  'The GitLab token has neither the api nor the read_api scope. Use a token with api, or with read_api to only read.';

/** Which actions this server offers, and to whom. Listing, search and dispatch all ask here. */
export class Policy {
  private readonly excluded: ReadonlySet<string>;

  constructor(
    private readonly catalog: Catalog,
    private readonly settings: Settings,
    private readonly scopes: TokenScopes,
  ) {
    this.excluded = new Set(settings.excludeTools);
  }

  /** Why the action is off, if it is. Scopes count where they are already known. */
  async denial(action: Action, caller?: Caller): Promise<string | undefined> {
    // GitLab's own refusal of such a read would name read_api among the scopes that will do.
    if (caller && readsWithApiScopeOnly(action)) await this.lookUpScopes(caller);
    const access = this.apiAccessOf(caller);
    if (access === 'none') return NO_SCOPE;
    if (this.settings.readOnly && changesData(action)) {
      return `${action.id} changes data, and this server is in read-only mode. Only the operator can change that.`;
    }
    if (access === 'read' && changesData(action))
      return `${action.id} changes data, and the GitLab token has only the read_api scope. Use a token with the api scope.`;
    if (access === 'read' && readsWithApiScopeOnly(action))
      return `${action.id} changes nothing, but GitLab takes it as a POST, which the token's read_api scope does not cover. Use a token with the api scope.`;
    if (this.settings.allowedProjects.length > 0 && !canBeConfined(action))
      return `${action.id} reaches beyond any one project, and this server is confined to some (--allowed-projects).`;
    if (isAboveTier(action.needs?.tier, this.settings.tier))
      return `${action.id} needs GitLab ${action.needs?.tier}, and this server is set to --tier=${this.settings.tier}.`;
    return this.excluded.size > 0 ? this.exclusionOf(action, new Set([action.id])) : undefined;
  }

  /** Two actions with the same effect use each other, so none is looked at twice. */
  private async exclusionOf(action: Action, seen: Set<string>): Promise<string | undefined> {
    if (this.isExcluded(action)) return `${action.id} is excluded on this server (--exclude-tools).`;
    for (const id of action.uses ?? []) {
      if (seen.has(id)) continue;
      seen.add(id);
      const used = await this.catalog.find(id);
      const exclusion = used && (await this.exclusionOf(used, seen));
      if (exclusion) return `${action.id} does the work of ${id}, and ${exclusion}`;
    }
    return undefined;
  }

  /** For parameters as they were sent, since reading them is part of the work. Search and an application set their own limits. */
  checkLengths(action: Action, params: JsonObject): void {
    const isExempt = action.tool === FIND_TOOL || this.catalog.isProvided(action);
    if (!isExempt) checkNameLengths(action, withOurNames(params, action.params));
  }

  /** Refuses a parameter or a quick action that would have the action do the work of one that is off. */
  async checkInput(
    action: Action,
    input: JsonObject,
    { uses, unknown }: CommandEffects = commandEffects(action, input),
  ): Promise<void> {
    if (unknown && this.excluded.size > 0) {
      throw new ActionError(
        'refused',
        `This server does not know what ${unknown} does, and some actions are excluded on it (--exclude-tools). Nothing was changed.`,
      );
    }
    for (const [cause, id] of [...usesByParameter(action, input), ...uses]) {
      const denial = await this.denial({ ...action, uses: [id] });
      if (denial) throw new ActionError('refused', `With ${cause}, ${denial} Nothing was changed.`);
    }
  }

  /** The actions whose data one that `readsAnything` may give with this input. */
  async overlapOf(action: Action, input: JsonObject): Promise<Overlap> {
    const own = new Set(this.catalog.provided);
    const builtIn = (await this.catalog.all()).filter((other) => !own.has(other));
    return overlapOf(action.readsAnything?.(input), builtIn);
  }

  /** Refuses a read by path or by query that might give what an action that is off would. */
  async checkRawRead(action: Action, input: JsonObject): Promise<void> {
    const isConfined = this.settings.allowedProjects.length > 0;
    if (this.excluded.size === 0 && !isConfined) return;
    const { actions, isExact } = await this.overlapOf(action, input);
    if (!isExact) {
      const excluded = actions.find((other) => this.isExcluded(other));
      if (!excluded) return;
      throw new ActionError(
        'refused',
        `This server cannot tell what that would read, and ${excluded.id} is excluded on it (--exclude-tools). Use an action.`,
      );
    }
    for (const other of actions) {
      const denial = await this.denial({ ...other, kind: 'read' });
      if (denial) throw new ActionError('refused', `That is the route of ${other.id}, and ${denial}`);
      if (isConfined && leavesItsOwner(other))
        throw new ActionError(
          'refused',
          `That route also gives what is elsewhere (--allowed-projects). Use ${other.id}.`,
        );
    }
  }

  /** The actions whose work this one does with this input, however indirectly. */
  async actionsUsedBy(
    action: Action,
    input: JsonObject,
    { uses }: CommandEffects = commandEffects(action, input),
  ): Promise<Action[]> {
    const byInput = [...usesByParameter(action, input), ...uses];
    const ids = new Set([...(action.uses ?? []), ...byInput.map(([, id]) => id)]);
    const used: Action[] = [];
    // A set's iterator also visits what is added on the way.
    for (const id of ids) {
      const other = await this.catalog.find(id);
      if (other) used.push(other);
      for (const next of other?.uses ?? []) ids.add(next);
    }
    return used;
  }

  /** With a caller, its token's scopes are looked up first. Throws for a token that can do nothing. */
  async offered(actions: readonly Action[], caller?: Caller): Promise<Action[]> {
    if (caller) await this.lookUpScopes(caller);
    const access = this.apiAccessOf(caller);
    if (access === 'none') throw new ActionError('refused', NO_SCOPE);
    const isCovered = (action: Action): boolean =>
      access !== 'read' || (!changesData(action) && !readsWithApiScopeOnly(action));
    const denials = await Promise.all(actions.map((action) => this.denial(action)));
    const onlyReads = access === 'read' || this.settings.readOnly;
    return actions
      .filter((action, index) => denials[index] === undefined && isCovered(action))
      .map((action) => (action.delegates && onlyReads ? { ...action, kind: 'read' } : action));
  }

  /** By the settings and the sign-in alone, so the answer is the same whatever was looked up before. */
  isSignedInToRead({ scopes }: Caller): boolean {
    return this.settings.readOnly || apiAccessOf(scopes) === 'read';
  }

  private isExcluded(action: Action): boolean {
    return namesOf(action, this.settings).some((name) => this.excluded.has(name));
  }

  private async lookUpScopes(caller: Caller): Promise<void> {
    if (!this.settings.ignoreScopes) await this.scopes.lookUp(caller);
  }

  /** The scopes of a sign-in are this server's own to enforce, so they always count. */
  private apiAccessOf(caller: Caller | undefined): ApiAccess {
    return caller && (caller.scopes || !this.settings.ignoreScopes) ? this.scopes.known(caller) : 'unknown';
  }
}

/** A flag that is off does no work, unless it is the very thing that the call asks for, as `resolved: false` is. */
function usesByParameter({ usesWith = {}, exactlyOne = [] }: Action, input: JsonObject): [name: string, id: string][] {
  const isGiven = (name: string): boolean =>
    input[name] !== undefined && (input[name] !== false || exactlyOne.flat().includes(name));
  return Object.entries(usesWith).filter(([name]) => isGiven(name));
}
