import { runInContext } from 'node:vm';
import { TestEnvironment } from 'jest-environment-node';

/** Not `Date`, which fake timers replace. */
const BUILT_INS = `Array, ArrayBuffer, Boolean, Buffer, Error, Function, JSON, Map, Math, Number, Object, Promise, Reflect,
  RegExp, Set, String, Symbol, Uint8Array, WeakMap, WeakSet, encodeURIComponent`;

/** In jest's sandbox, each read of a global goes through an interceptor and a proxy. A constant of the same name does not. */
export default class QuickEnvironment extends TestEnvironment {
  constructor(config, context) {
    super(config, context);
    runInContext(`const { ${BUILT_INS} } = globalThis;`, this.context);
  }
}
