// Before `namespace.workItem`, GitLab had work items only in a project, and epics as objects of their own.
import type { Action, Params } from '../../core/action/index.js';

/** Where GitLab is older than an action needs, the one of the same id in `older` runs in its place. */
export function withFallbacks(actions: readonly Action[], older: readonly Action[]): Action[] {
  return actions.map((action) => {
    const fallback = older.find(({ id }) => id === action.id);
    return fallback ? withFallback(action, fallback) : action;
  });
}

/** A parameter that only the newer one takes needs its version. */
function withFallback(newer: Action, older: Action): Action {
  const since = { version: newer.needs?.version };
  const params = Object.entries(newer.params).map(
    ([name, param]) => [name, (param.spec.standsFor ?? name) in older.params ? param : param.needing(since)] as const,
  );
  return {
    ...newer,
    needs: older.needs,
    params: Object.fromEntries(params),
    run: async (input, call) => ((await call.gitlabHas(since)) ? newer : older).run(input, call),
  };
}

/** Keeps the type, since an absent parameter is one that was not given. */
export function pickParams<P extends Params>(params: P, isKept: (name: string) => boolean): P {
  return Object.fromEntries(Object.entries(params).filter(([name]) => isKept(name))) as P;
}
