// An older GitLab ignores a parameter that it does not know, and answers a route that it lacks with a bare 404.
import type { Action } from '../action/action.js';
import type { ParamSpec } from '../action/input/param.js';
import type { Invocation } from '../call/hook.js';
import type { Caller } from '../common/caller.js';
import { ActionError, GitLabError, hasStatus } from '../common/errors.js';
import { isObject, type JsonObject } from '../common/json.js';
import type { Tier } from '../common/tiers.js';
import { objectIn } from '../gitlab/api.js';
import { describeEdition, describeRequirement, type Edition, meets, type Requirement } from '../gitlab/edition.js';
import { path } from '../gitlab/path.js';
import { gitlabFor } from '../gitlab/renewing-gitlab.js';
import type { Clock } from '../ports/clock.js';
import type { Access, GitLab } from '../ports/gitlab.js';
import { type CacheEntry, TokenCache } from './token-cache.js';

const LOOK_UP_LIMIT_MS = 5000;
/** An upgrade shows after this long. */
const TTL_MS = 10 * 60_000;

/** A requirement, and the action, parameter or value that has it. */
interface Need extends Requirement {
  readonly subject: string;
}

/** Holds each call to what this GitLab's version and edition have. It asks only when a call needs something. */
export class Availability {
  private readonly editions: TokenCache<Edition>;

  constructor(
    gitlab: GitLab,
    clock: Clock,
    private readonly tier?: Tier,
  ) {
    this.editions = new TokenCache(clock, LOOK_UP_LIMIT_MS, (access, caller) =>
      this.lookUp(gitlabFor(caller, gitlab), access),
    );
  }

  async has(requirement: Requirement, caller: Caller): Promise<boolean> {
    return meets(await this.editionFor(caller), requirement);
  }

  /** Runs `work` unless GitLab is known to lack what the call needs. A refusal then names the tier, which may be why. */
  guard<Value>({ action, input, call }: Invocation, work: () => Promise<Value>): Promise<Value> {
    const needs = needsOf(action, input);
    return needs.length === 0 ? work() : this.guardNeeds(needs, call.caller, work);
  }

  private async guardNeeds<Value>(needs: Need[], caller: Caller, work: () => Promise<Value>): Promise<Value> {
    const edition = needs.some(isOfEdition) ? await this.editionFor(caller) : {};
    const unmet = needs.filter((need) => !meets(edition, need));
    if (unmet.length > 0)
      throw new ActionError('refused', `${explain(unmet)} This is ${describeEdition(edition)}. Nothing was changed.`);

    return work().catch((error: unknown) => {
      if (!hasStatus(error, 400, 401, 403, 404, 422)) throw error;
      const causes = possibleCauses(needs, edition, error.fault.status);
      throw causes ? new GitLabError('gitlab', `${error.message} ${causes}`, error.fault) : error;
    });
  }

  private async editionFor(caller: Caller): Promise<Edition> {
    return { ...(await this.editions.get(caller)), tier: this.tier };
  }

  private async lookUp(gitlab: GitLab, access: Access): Promise<CacheEntry<Edition>> {
    try {
      const reply = await gitlab.request({ method: 'GET', reads: true, path: path`/version` }, access);
      return { value: objectIn<Edition>(reply), ttlMs: TTL_MS };
    } catch (error) {
      // Some tokens may not read the version. After any other failure, a guess could send what GitLab would ignore.
      if (hasStatus(error, 401, 403, 404)) return { value: {}, ttlMs: TTL_MS };
      throw error instanceof ActionError
        ? error
        : new GitLabError('gitlab', 'GitLab did not tell its version in time.');
    }
  }
}

function isOfEdition({ tier, version }: Need): boolean {
  return tier !== undefined || version !== undefined;
}

/** Where a role is too low, GitLab answers 403, or on some routes 401 or 404. */
function possibleCauses(needs: readonly Need[], edition: Edition, status: number | undefined): string {
  const unproven = needs.filter(({ tier, version }) => tier ?? (version && edition.version === undefined));
  const roles = needs.flatMap(({ subject, role }) =>
    role ? `${subject} needs ${role === 'administrator' ? 'an administrator' : `at least the ${role} role`}.` : [],
  );
  return [status === 401 ? '' : explain(unproven), ...(status === 400 || status === 422 ? [] : roles)].join(' ').trim();
}

function explain(needs: readonly Need[]): string {
  const sentences = needs.flatMap((need) => [
    `${need.subject} needs ${describeRequirement(need)}.`,
    need.instead ?? [],
  ]);
  return [...new Set(sentences.flat())].join(' ');
}

function needsOf({ id, needs, params }: Action, input: JsonObject): Need[] {
  const all: Need[] = needs ? [{ ...needs, subject: id }] : [];
  for (const name in input) {
    const spec = params[name]?.spec;
    if (spec?.needs ?? spec?.items ?? spec?.members) all.push(...needsOfValue(input[name], spec, name));
  }
  return all;
}

function needsOfValue(value: unknown, spec: ParamSpec | undefined, name: string): Need[] {
  if (!spec || value === undefined) return [];
  const own = (spec.needs ?? []).flatMap(({ onlyFor, ...requirement }) => {
    // A flag that is off asks for nothing, unless `onlyFor` says that it does.
    if (!onlyFor) return value === false ? [] : { ...requirement, subject: name };
    return onlyFor.includes(value) ? { ...requirement, subject: `${name}: ${JSON.stringify(value)}` } : [];
  });
  if (Array.isArray(value)) return [...own, ...value.flatMap((item) => needsOfValue(item, spec.items?.spec, name))];
  const members = Object.entries(isObject(value) ? value : {});
  return [...own, ...members.flatMap(([key, each]) => needsOfValue(each, spec.members?.[key]?.spec, `${name}.${key}`))];
}
