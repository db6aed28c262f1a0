// The request that an action's enhancers see.
import type { JsonObject } from '../../core/common/json.js';

/** For a call that did not come over HTTP. It proves nothing to a guard, but does not make one crash. */
export function bareRequest(): object {
  return { method: 'POST', url: '/', headers: {}, query: {}, params: {} };
}

/** One for each input, so that a call's guards and interceptors see the same object. */
const views = new WeakMap<JsonObject, object>();

/**
 * The real request, with the action's input as its `body`. A guard that checks the body would find nothing to refuse
 * in the JSON-RPC message. A proxy, because a batch's calls and a call's steps share one request.
 */
export function withBody(request: object, input: JsonObject): object {
  let view = views.get(input);
  if (!view) {
    view = new Proxy(request, {
      get: (target, key): unknown => (key === 'body' ? input : Reflect.get(target, key)),
      set: (target, key, value: JsonObject) =>
        key === 'body' ? replaceFields(input, { ...value }) : Reflect.set(target, key, value),
    });
    views.set(input, view);
  }
  return view;
}

/** In place, since the runner holds the input too. */
function replaceFields(input: JsonObject, fields: JsonObject): true {
  for (const name of Object.keys(input)) delete input[name];
  Object.assign(input, fields);
  return true;
}
