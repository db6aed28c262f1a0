// GitLab has a general rate limit for a user's API requests, and others for single endpoints, such as creating notes.
import type { IncomingHttpHeaders } from 'node:http';
import type { GitLabRequest } from '../../core/ports/gitlab.js';

/** An endpoint's 429 may name the general limit too, but then with requests remaining. */
export function isGeneralLimit(headers: IncomingHttpHeaders): boolean {
  const isNamed = /^throttle_(un)?authenticated_api$/.test(String(headers['ratelimit-name']));
  return isNamed && headers['ratelimit-remaining'] === '0';
}

/** As in `POST /projects/42/issues/:/notes`. The project or group stays, since many limits count for each. */
export function endpointOf({ method, path }: GitLabRequest): string {
  const segments = path.split('/');
  const isKept = (segment: string, index: number): boolean =>
    /^[a-z_]*$/.test(segment) || (index === 2 && ['projects', 'groups'].includes(segments[1]!));
  return `${method} ${segments.map((segment, index) => (isKept(segment, index) ? segment : ':')).join('/')}`;
}
