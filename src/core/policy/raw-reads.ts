// Which actions' data a read by path or by query may give, so that it is no way round their policy.
import type { Action } from '../action/action.js';
import { reachOf } from '../action/request.js';
import type { ApiPath } from '../gitlab/path.js';

export interface Overlap {
  readonly actions: readonly Action[];
  /** The path is their declared route. Otherwise nothing is known of it, and they are all the reads there are. */
  readonly isExact: boolean;
}

export function overlapOf(path: ApiPath | undefined, all: readonly Action[]): Overlap {
  const reads = all.filter((action) => action.kind === 'read' && !action.readsAnything);
  // Rails takes `/variables.json` for `/variables`.
  const spellings = path === undefined ? [] : [path, path.replace(/\.\w+$/, '')];
  const exact = all.filter((action) => spellings.some((spelling) => hasRoute(action, spelling)));
  return exact.length > 0 ? { actions: exact, isExact: true } : { actions: reads, isExact: false };
}

/** A declared `mixed` reply is filtered more strictly than one that is only judged by its path. */
export function leavesItsOwner({ rest, reach, params }: Action): boolean {
  return (
    !!rest &&
    /^GET \/(projects|groups)\/:/.test(rest.route) &&
    reachOf({ route: rest.route, reach, params }) !== 'owned'
  );
}

function hasRoute({ rest, params }: Action, path: string): boolean {
  if (!rest?.route.startsWith('GET ')) return false;
  const wanted = rest.route.slice('GET '.length).split('/');
  const given = path.split('/');
  const takesFolders = wanted.some((segment) => segment.startsWith('*'));
  if (takesFolders ? given.length < wanted.length : given.length !== wanted.length) return false;
  return wanted.every((segment, index) => {
    if (!/[:*]/.test(segment)) return segment === given[index];
    return params[segment.slice(1)]?.spec.type !== 'integer' || /^\d+$/.test(given[index]!);
  });
}
