// Actions without their code: enough for the policy to judge one and for find to show it. Loading the domains of five
// results would take most of the first search.
import type { Action } from '../core/action/action.js';
import { Param, type ParamSpec } from '../core/action/input/param.js';

/** Nothing that reads an outline looks at these. */
const LEFT_OUT = new Set(['keywords', 'graphql', 'secrets']);

/** A line of JSON for each distinct parameter, known by its number, then one for each action, after its id. */
export function outlinesOf(actions: readonly Action[]): string {
  const keysByParam = new Map<string, number>();
  const jsonOf = (value: object): string =>
    JSON.stringify(value, (_name, member: unknown) =>
      member instanceof Param ? { $param: keyOf(member as Param) } : member,
    );
  const keyOf = ({ spec }: Param): number => {
    const json = jsonOf(spec);
    if (!keysByParam.has(json)) keysByParam.set(json, keysByParam.size);
    return keysByParam.get(json)!;
  };
  const lines = actions.map((action) => {
    const kept = Object.entries(action).filter(([name]) => !LEFT_OUT.has(name));
    return `${action.id} ${jsonOf({ ...Object.fromEntries(kept), rest: action.rest && { route: action.rest.route } })}`;
  });
  return [...keysByParam.keys(), ...lines].join('\n');
}

/** Gives the outline of an id, which cannot be run. Only the lines that it needs are parsed. */
export function outlineReader(outlines: string): (id: string) => Action {
  const lines = outlines.split('\n');
  const read = (json: string): unknown =>
    JSON.parse(json, (_name, member: { $param?: number } | null) =>
      member?.$param === undefined ? member : new Param(read(lines[member.$param]!) as ParamSpec),
    );
  return (id) => {
    const start = outlines.indexOf(`\n${id} `) + `\n${id} `.length;
    const end = outlines.indexOf('\n', start);
    return read(outlines.slice(start, end < 0 ? undefined : end)) as Action;
  };
}
