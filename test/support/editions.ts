// A server remembers GitLab's version for each token, so each edition gets a server of its own.
import type { StandIn } from '../../src/stand-in/index.js';
import { useEmbedded } from './embedded.js';

/** For the enclosing block: the stand-in reports this version, and the returned server talks to it. */
export function useEdition(gitlab: StandIn, version: string, { enterprise = true, ...options }: any = {}) {
  beforeEach(() => void (gitlab.state.settings.edition = { version, enterprise }));
  return useEmbedded(gitlab, options);
}
