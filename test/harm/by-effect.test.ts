// Guards go by what a call does, so they also let through what does not have the effect.
import { useEmbedded } from '../support/embedded.js';
import { useGitLab } from '../support/server.js';

const gitlab = useGitLab();
const mr = { project_id: 42, merge_request_iid: 1 };

describe('with branch.delete and resolving excluded', () => {
  const server = useEmbedded(gitlab, { excludeTools: ['branch.delete', 'mr_review.discussion_resolve'] });

  test('keeping the source branch is allowed, and reopening a thread is not', async () => {
    gitlab.on('PUT', '/projects/42/merge_requests/1', { json: { iid: 1, force_remove_source_branch: false } });
    const update = (remove_source_branch) => server.call('merge_request.update', { ...mr, remove_source_branch });
    expect([(await update(false)).isError, (await update(true)).text]).toEqual([
      false,
      expect.stringContaining('excluded'),
    ]);
    const reopening = { ...mr, discussion_id: 'a1', note_id: 1, resolved: false };
    expect((await server.call('mr_review.discussion_note_update', reopening)).text).toContain('excluded');
  });
});

describe('confined to one project', () => {
  const server = useEmbedded(gitlab, { allowedProjects: ['acme/shop'] });

  test.each([
    [42, 'acme/shop-deletion_scheduled-42', '2027-01-01', false],
    [43, 'acme/shop-deleted-43', null, true],
    [44, 'acme/shop-deleted-42', '2027-01-01', true],
  ])('restoring %i, now at %s', async (id, path_with_namespace, marked_for_deletion_on, isRefused) => {
    gitlab.on('GET', `/projects/${id}`, { json: { id, path_with_namespace, marked_for_deletion_on } });
    gitlab.on('POST', `/projects/${id}/restore`, { status: 201, json: { id, path_with_namespace: 'acme/shop' } });
    expect((await server.call('project.restore', { project_id: id })).isError).toBe(isRefused);
  });
});
