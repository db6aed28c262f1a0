import type { Action } from './action.js';
import { ActionSet } from './action-set.js';
import { ActionError } from '../common/errors.js';
import type { Settings } from '../common/settings.js';
import { didYouMeanToRun, quote } from '../common/text.js';
import { FIND_TOOL, namesOf, toolName } from './names.js';
import { idMeantBy } from './other-ids.js';

/** The built-in actions by domain. A domain's code is loaded when one of its actions is first needed. */
export type Domains = Readonly<Record<string, readonly ActionsImport[]>>;

export type ActionsImport = () => Promise<{ default: readonly Action[] }>;

/** The actions of one server: the built-in ones and an application's. */
export class Catalog {
  private readonly loaded = new Map<ActionsImport, Promise<Map<string, Action>>>();
  private readonly added = new Map<string, Action>();
  private readonly found = new Map<string, Action>();
  private whole?: Promise<{ all: ActionSet; listed: ActionSet }>;

  constructor(
    private readonly domains: Domains,
    private readonly settings: Pick<Settings, 'toolPrefix' | 'actions'>,
  ) {}

  /** Adds an application's action. It replaces a built-in one of the same id. */
  add(action: Action): void {
    if (this.added.has(action.id)) throw new Error(`Two providers declare the action "${action.id}".`);
    this.added.set(action.id, action);
    this.whole = undefined;
  }

  /** The application's actions that clients may call. */
  get provided(): Action[] {
    return [...this.added.values()].filter((action) => this.isListed(action));
  }

  isProvided({ id }: Action): boolean {
    return this.added.has(id);
  }

  /** The actions that clients may call. */
  async listed(): Promise<readonly Action[]> {
    return (await this.sets()).listed.actions;
  }

  /** With those that `--actions` leaves out, which still run as steps of the others. */
  async all(): Promise<readonly Action[]> {
    return (await this.sets()).all.actions;
  }

  async find(id: string): Promise<Action | undefined> {
    const known = this.known(id);
    if (known) return known;
    const [domain = ''] = id.split('.');
    // The last import has most of a domain's actions, so its workflows are seldom loaded for one.
    for (const part of Object.hasOwn(this.domains, domain) ? this.domains[domain]!.toReversed() : []) {
      const action = (await this.load(part)).get(id);
      if (!action) continue;
      this.found.set(id, action);
      return action;
    }
    return undefined;
  }

  private known(id: string): Action | undefined {
    return this.added.get(id) ?? this.found.get(id);
  }

  /** The action of exactly that id, if clients may call it. */
  async findListed(id: string): Promise<Action | undefined> {
    const action = this.known(id) ?? (await this.find(id));
    return action && this.isListed(action) ? action : undefined;
  }

  /** The action that a client means. */
  async get(name: string): Promise<Action> {
    return (await this.findListed(name)) ?? this.resolve(name, (await this.sets()).listed);
  }

  /** The action that another one invokes. */
  async getStep(name: string): Promise<Action> {
    return (await this.find(name)) ?? this.resolve(name, (await this.sets()).all);
  }

  private sets(): Promise<{ all: ActionSet; listed: ActionSet }> {
    return (this.whole ??= this.loadAll().then((actions) => ({
      all: new ActionSet(actions, this.settings),
      listed: new ActionSet(
        actions.filter((action) => this.isListed(action)),
        this.settings,
      ),
    })));
  }

  private async loadAll(): Promise<Action[]> {
    const parts = Object.values(this.domains).flat();
    const builtIn = await Promise.all(parts.map((part) => this.load(part)));
    return [...new Map([...builtIn, this.added].flatMap((actions) => [...actions])).values()];
  }

  /** Whether `--actions` lets clients reach it. */
  isSelected(action: Action): boolean {
    const { actions } = this.settings;
    return !actions || namesOf(action, this.settings).some((name) => actions.includes(name));
  }

  private isListed(action: Action): boolean {
    return !action.hasNoTool && this.isSelected(action);
  }

  /** By id, by alias, or by the individual tool's name, which models often give in its place. */
  private resolve(name: string, among: ActionSet): Action {
    const typed = name.trim().toLowerCase();
    const wanted = idMeantBy(typed) ?? typed;
    const action = among.named(wanted);
    if (action) return action;
    const ids = among.actions.map(({ id }) => id);
    const hint = didYouMeanToRun(wanted, ids) || ` Search for it with ${toolName(FIND_TOOL, this.settings)}.`;
    throw new ActionError('input', `Unknown action ${quote(name)}.${hint}`);
  }

  private load(part: ActionsImport): Promise<Map<string, Action>> {
    if (!this.loaded.has(part)) this.loaded.set(part, importInTurn(part).then(byId));
    return this.loaded.get(part)!;
  }
}

let lastImport: Promise<unknown> = Promise.resolve();

/** In an application's tests, jest cannot link modules that share an import side by side. */
function importInTurn(part: ActionsImport): ReturnType<ActionsImport> {
  const imported = lastImport.then(part);
  lastImport = imported.catch(() => undefined);
  return imported;
}

const byId = (module: { default: readonly Action[] }): Map<string, Action> =>
  new Map(module.default.map((action) => [action.id, action]));
