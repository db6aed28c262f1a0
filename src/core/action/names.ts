// What actions and tools are called. Declarations name tools with the prefix `gitlab_`, which a server may replace.
import type { Settings } from '../common/settings.js';
import { type Action, metaToolOf } from './action.js';

type Naming = Pick<Settings, 'toolPrefix'>;
type Exclusions = Naming & Pick<Settings, 'excludeTools'>;

export const FIND_TOOL = 'gitlab_find_action';
export const READ_TOOL = 'gitlab_read_action';
export const EXECUTE_TOOL = 'gitlab_execute_action';
export const VIEW_TOOLS = { show: 'gitlab_show', read: 'gitlab_view_read', write: 'gitlab_view_write' };

/** A declared tool's name as clients of this server see it. */
export function toolName(declared: string, { toolPrefix }: Naming): string {
  return declared.replace(/^gitlab_/, toolPrefix.endsWith('_') ? toolPrefix : `${toolPrefix}_`);
}

/** Both, so that a list of exclusions stays in force when the prefix is changed. */
export function spellingsOf(declared: string, naming: Naming): string[] {
  return [declared, toolName(declared, naming)];
}

export function isToolExcluded(declared: string, settings: Exclusions): boolean {
  return spellingsOf(declared, settings).some((name) => settings.excludeTools.includes(name));
}

/** Excluding the execute tool leaves no way to run the catalog's actions, so the read tool goes with it. */
export function runningTools(settings: Exclusions): { read?: string; execute?: string } {
  const unlessExcluded = (tool: string): string | undefined =>
    isToolExcluded(tool, settings) ? undefined : toolName(tool, settings);
  const execute = unlessExcluded(EXECUTE_TOOL);
  return { execute, read: execute && unlessExcluded(READ_TOOL) };
}

/** Every name by which a list in the configuration can mean an action. */
export function namesOf(action: Action, naming: Naming): string[] {
  const { id, tool, domain } = action;
  const tools = [tool, `gitlab_${domain}`, metaToolOf(action)];
  return [id, domain, `${domain}.*`, ...tools.flatMap((name) => spellingsOf(name, naming))];
}
