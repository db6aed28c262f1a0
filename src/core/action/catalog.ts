import type { Action } from './action.js';
import { ActionError } from '../common/errors.js';
import { didYouMean, quote } from '../common/text.js';

/** The built-in actions by domain. A domain's code is loaded when one of its actions is first needed. */
export type Domains = Readonly<Record<string, readonly ActionsImport[]>>;

type ActionsImport = () => Promise<{ default: readonly Action[] }>;

export class Catalog {
  private readonly loaded = new Map<string, Promise<Map<string, Action>>>();
  private readonly added = new Map<string, Action>();

  constructor(private readonly domains: Domains) {}

  /** Adds a provider's action. It replaces a built-in one of the same id. */
  add(action: Action): void {
    if (this.added.has(action.id)) throw new Error(`Two providers declare the action "${action.id}".`);
    this.added.set(action.id, action);
  }

  get provided(): Action[] {
    return [...this.added.values()];
  }

  async find(id: string): Promise<Action | undefined> {
    return this.added.get(id) ?? (await this.load(id.split('.')[0] ?? ''))?.get(id);
  }

  /** By id, by alias, or by the individual tool's name, which models often give in its place. */
  async get(name: string): Promise<Action> {
    const exact = await this.find(name);
    if (exact) return exact;
    const all = await this.all();
    const wanted = name.trim().toLowerCase();
    const action = all.find(({ id, tool }) => id === wanted || tool === wanted);
    if (action) return action;
    const aliased = all.find(({ aliases }) => aliases && Object.hasOwn(aliases, wanted));
    if (aliased) return { ...aliased, preset: aliased.aliases?.[wanted] };
    const ids = all.map(({ id }) => id);
    const hint = didYouMean(wanted, ids) || ' Search for it with gitlab_find_action.';
    throw new ActionError('input', `Unknown action ${quote(name)}.${hint}`);
  }

  async all(): Promise<Action[]> {
    const builtIn: [string, Action][] = [];
    for (const domain of Object.keys(this.domains)) builtIn.push(...((await this.load(domain)) ?? []));
    return [...new Map([...builtIn, ...this.added]).values()];
  }

  private load(domain: string): Promise<Map<string, Action>> | undefined {
    let actions = this.loaded.get(domain);
    if (!actions && Object.hasOwn(this.domains, domain)) {
      actions = importAll(this.domains[domain]!);
      this.loaded.set(domain, actions);
    }
    return actions;
  }
}

/** One at a time: in an application's tests, jest cannot link modules that share an import side by side. */
async function importAll(imports: readonly ActionsImport[]): Promise<Map<string, Action>> {
  const actions: Action[] = [];
  for (const load of imports) actions.push(...(await load()).default);
  return new Map(actions.map((action) => [action.id, action]));
}
