import { LRUCache } from 'lru-cache';
import { ActionError } from '../../common/errors.js';
import { listed } from '../../common/text.js';
import type { GitLabApi } from '../../gitlab/api.js';
import type { Place } from '../../gitlab/footprint.js';
import { fullPathIn, readPlace } from '../../gitlab/places.js';

/** How long a project that someone else moves out can still be reached. */
const TTL_MS = 30_000;

/** The paths of `--allowed-projects`, each with all that is below it. */
export class AllowedPlaces {
  private readonly prefixes: readonly string[];

  constructor(
    private readonly entries: readonly string[],
    private readonly callerId = '',
    private readonly paths = new LRUCache<string, string>({ max: 10_000, ttl: TTL_MS }),
  ) {
    this.prefixes = entries.map((entry) => `${entry.toLowerCase()}/`);
  }

  /** Cache entries are kept by caller, so that nobody learns the path of a project that only another caller can see. */
  seenBy(callerId: string): AllowedPlaces {
    return new AllowedPlaces(this.entries, callerId, this.paths);
  }

  get description(): string {
    return `This server is confined to ${listed(this.entries, 10)} (--allowed-projects).`;
  }

  refusal(cause: string): ActionError {
    return new ActionError('refused', `${this.description} ${cause}`);
  }

  covers(fullPath: string): boolean {
    const wanted = `${fullPath.toLowerCase()}/`;
    return this.prefixes.some((prefix) => wanted.startsWith(prefix));
  }

  /** Where the place is now, if that is inside. GitLab is asked even for a path: a moved project keeps its old one. */
  async locate(place: Place, gitlab: GitLabApi): Promise<string | undefined> {
    if (!/^\d+$/.test(place.id) && !this.covers(place.id)) return undefined;
    const fullPath = this.paths.get(this.callerId + keyOf(place)) ?? (await this.lookUp(place, gitlab));
    return this.covers(fullPath) ? fullPath : undefined;
  }

  private async lookUp(place: Place, gitlab: GitLabApi): Promise<string> {
    const found = await readPlace(gitlab, place);
    // GitLab renames what is scheduled for deletion, and it must stay in reach to be restored.
    const suffix = found.marked_for_deletion_on ? new RegExp(`-(deleted|deletion_scheduled)-${Number(found.id)}$`) : '';
    const fullPath = (fullPathIn(found, place.kind) ?? '').replace(suffix, '');
    for (const id of [place.id, `${found.id}`]) this.paths.set(this.callerId + keyOf({ ...place, id }), fullPath);
    return fullPath;
  }
}

const keyOf = ({ kind, id }: Place): string => `${kind} ${id.toLowerCase()}`;
