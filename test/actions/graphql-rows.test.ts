import { useEmbedded } from '../support/embedded.js';
import { useGitLab } from '../support/server.js';

const gitlab = useGitLab();
const server = useEmbedded(gitlab, { allowedProjects: ['platform'] });

const nodes = Object.entries({ 1: 'party', 2: '1', 3: 'ship' }).map(([id, name]) => ({
  id: `gid://gitlab/CustomEmoji/${id}`,
  name,
}));

async function remove(params: object) {
  const deleted: string[] = [];
  gitlab.on('POST', '/api/graphql', ({ body }: any) => {
    if (!body.variables) return { json: { data: { group: { customEmoji: { nodes } } } } };
    deleted.push(body.variables.input.id);
    return { json: { data: { destroyCustomEmoji: { errors: [] } } } };
  });
  const { text } = await server.call('custom_emoji.delete', { group_path: 'platform', ...params }, { confirm: true });
  return { text, deleted };
}

it.each([':ship:', 'Ship', 3])('finds %s in the group', async (id) =>
  expect((await remove({ id })).deleted).toEqual(['gid://gitlab/CustomEmoji/3']),
);

it.each([
  ["one's id that is another's name", { id: 1 }, /"party" \(id 1\) or "1" \(id 2\)/],
  ['an id from elsewhere', { id: 9 }, /platform has no custom emoji/],
  ['a name without its group', { id: 'ship', group_path: undefined }, /give group_path/],
  ['an id that is not known to be inside', { id: 3, group_path: undefined }, /--allowed-projects/],
])('deletes nothing for %s', async (_what, params, why) =>
  expect(await remove(params)).toEqual({ text: expect.stringMatching(why), deleted: [] }),
);
