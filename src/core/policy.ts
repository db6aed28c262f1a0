import { type Action, metaToolOf } from './action.js';
import type { Catalog } from './catalog.js';
import type { Settings } from './settings.js';

/** Every name by which `--exclude-tools` can mean an action. */
export function namesOf(action: Action): string[] {
  const { id, tool, domain } = action;
  return [id, tool, domain, `${domain}.*`, `gitlab_${domain}`, metaToolOf(action)];
}

/** Which actions this server offers. Listing, search and dispatch all ask here. */
export class Policy {
  private readonly excluded: ReadonlySet<string>;

  constructor(
    private readonly catalog: Catalog,
    private readonly settings: Settings,
  ) {
    this.excluded = new Set(settings.excludeTools);
  }

  /** Why the action is off, if it is. */
  async objection(action: Action): Promise<string | undefined> {
    if (this.settings.readOnly && action.kind !== 'read') {
      return `${action.id} changes data, and this server is in read-only mode. Only the operator can change that.`;
    }
    if (this.excluded.size === 0) return undefined;
    if (namesOf(action).some((name) => this.excluded.has(name)))
      return `${action.id} is excluded on this server (--exclude-tools).`;
    for (const id of action.uses ?? []) {
      const used = await this.catalog.find(id);
      const objection = used && (await this.objection(used));
      if (objection) return `${action.id} does the work of ${id}, and ${objection}`;
    }
    return undefined;
  }

  async offered(actions: readonly Action[]): Promise<Action[]> {
    const objections = await Promise.all(actions.map((action) => this.objection(action)));
    return actions.filter((_action, index) => objections[index] === undefined);
  }
}
