// GitLab's deletion of a project or group. Scheduling renames it, and leaves no redirect that the API follows.
import type { StandIn } from '../../../src/stand-in/index.js';

export function fakeDeletion(gitlab: StandIn, noun: 'project' | 'group', { delayed }: { delayed: boolean }) {
  const field = noun === 'project' ? 'path_with_namespace' : 'full_path';
  let stored: any = { id: 42, [field]: 'acme/shop', marked_for_deletion_on: null };
  gitlab.on('*', `/${noun}s/*`, ({ method, path }) => {
    const [name, verb] = path.split('/').slice(2).map(decodeURIComponent);
    if (!stored || !['42', stored[field]].includes(name)) return { status: 404, json: { message: '404 Not Found' } };
    if (verb === 'restore') Object.assign(stored, { [field]: 'acme/shop', marked_for_deletion_on: null });
    if (method !== 'DELETE') return { json: stored };
    const scheduled = { id: 42, [field]: 'acme/shop-deletion_scheduled-42', marked_for_deletion_on: '2027-01-02' };
    stored = delayed ? scheduled : undefined;
    return { status: 202, json: { message: '202 Accepted' } };
  });
}
