import type { Call, JsonObject } from '../../core/action/index.js';
import type { Changes } from './changes.js';
import { inlineParams, inlinePosition } from './position.js';

/** The parts of a `rest` declaration that let its comment go on a line of the diff. */
export function inline(readChanges: (call: Call, input: JsonObject) => Promise<Changes>): {
  params: typeof inlineParams;
  atMostOne: string[][];
  prepare(input: JsonObject, call: Call): Promise<JsonObject>;
} {
  return {
    params: inlineParams,
    atMostOne: [['file', 'position']],
    prepare: async (input, call) => ({ position: await inlinePosition(input, () => readChanges(call, input)) }),
  };
}
