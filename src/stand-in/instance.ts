import type { LoggedRequest } from './request.js';
import type { Script } from './script.js';
import type { State } from './state.js';

/** One running stand-in. */
export interface Instance {
  url: string;
  basePath: string;
  demo: boolean;
  state: State;
  script: Script;
  requests: LoggedRequest[];
  newSpoolFile: () => string;
}
