import type { Settings } from '../common/settings.js';
import type { Action } from './action.js';
import { toolName } from './names.js';

/** Some actions, with an index of their names that is made at the first look-up. */
export class ActionSet {
  private byName?: Map<string, Action>;

  constructor(
    readonly actions: readonly Action[],
    private readonly settings: Pick<Settings, 'toolPrefix'>,
  ) {}

  /** By id or individual tool, in lower case, or else by alias. Of two with one name, the first counts. */
  named(name: string): Action | undefined {
    return (this.byName ??= this.index()).get(name);
  }

  private index(): Map<string, Action> {
    const own = this.actions.flatMap((action) =>
      [action.id, toolName(action.tool, this.settings).toLowerCase()].map((name) => [name, action] as const),
    );
    const aliased = this.actions.flatMap((action) =>
      Object.entries(action.aliases ?? {}).map(([name, preset]) => [name, { ...action, preset }] as const),
    );
    return new Map<string, Action>([...own, ...aliased].reverse());
  }
}
