// One image repository. Without the metadata database, GitLab has no size, and deletes a tag without looking for it.
import type { StandIn } from '../../../src/stand-in/index.js';

export function fakeRegistry(gitlab: StandIn, names: string[], { metadataDatabase = true } = {}) {
  const tags = new Set(names);
  const TAGS = '/projects/:id/registry/repositories/1/tags';
  let leased = false;
  gitlab.on('GET', '/registry/repositories/1', { json: { id: 1, size: metadataDatabase ? 2048 : null } });
  gitlab.on('*', `${TAGS}/:name`, ({ method, path }) => {
    const name = decodeURIComponent(path.split('/').at(-1)!);
    if (method === 'GET')
      return tags.has(name) ? { json: { name } } : { status: 404, json: { message: '404 Tag Not Found' } };
    return tags.delete(name) || !metadataDatabase ? { json: 200 } : { status: 403, json: { message: '403 Forbidden' } };
  });
  gitlab.on('DELETE', TAGS, ({ query }) => {
    if (leased)
      return {
        status: 400,
        json: { message: 'You can run this at most once an hour for a given container repository' },
      };
    leased = true;
    const matches = (pattern: unknown, name: string) => new RegExp(`^${pattern ?? ''}$`).test(name);
    for (const name of tags)
      if (matches(query.name_regex_delete, name) && !matches(query.name_regex_keep, name)) tags.delete(name);
    return { status: 202, json: 202 };
  });
  return tags;
}
