import { text } from 'node:stream/consumers';
import { createServer } from 'node:http';
import { once } from 'node:events';
import { useEmbedded } from '../support/embedded.js';

// The form is read by Node's own parser.
const forms: FormData[] = [];
const receiver = createServer(async (request, response) => {
  const headers = { 'content-type': request.headers['content-type'] ?? '' };
  if (request.method !== 'GET') forms.push(await new Response(await text(request), { headers }).formData());
  const achievement = { id: 'gid://gitlab/Achievements::Achievement/3', avatar_url: '/uploads/star.png' };
  response.setHeader('content-type', 'application/json');
  response.end(JSON.stringify({ data: { achievementsUpdate: { errors: [], achievement } }, ...achievement }));
});
const gitlab = { url: '', token: 'token' };
beforeAll(async () => {
  await once(receiver.listen(0, '127.0.0.1'), 'listening');
  gitlab.url = `http://127.0.0.1:${(receiver.address() as any).port}`;
});
const server = useEmbedded(gitlab);
afterAll(() => void receiver.close());

it("sends an achievement's avatar as a GraphQL multipart request, with progress", async () => {
  const params = { achievement_id: 3, avatar_filename: 'star.png', avatar_content_base64: btoa('image') };
  const { data, frames } = await server.call('achievement.update', params);
  expect(data).toMatchObject({ id: 3, avatar_url: '/uploads/star.png' });
  expect(frames.at(-1)).toMatchObject({ progress: 5, total: 5 });

  const { operations, map, file } = Object.fromEntries(forms[0]) as any;
  expect(JSON.parse(operations).variables).toEqual({
    input: { achievementId: 'gid://gitlab/Achievements::Achievement/3', avatar: null },
  });
  expect(JSON.parse(map)).toEqual({ file: ['variables.input.avatar'] });
  expect([file.name, await file.text()]).toEqual(['star.png', 'image']);
});

it.each([
  ['project.upload_avatar', { project_id: 1 }],
  ['group.upload_avatar', { group_id: 2 }],
  ['user.upload_avatar', {}],
])('%s sends the file in the field avatar', async (id, place) => {
  await server.call(id, { ...place, filename: 'logo.png', content_base64: btoa('logo') });
  const { avatar, ...others } = Object.fromEntries(forms.pop()!) as any;
  expect([avatar.name, await avatar.text(), others]).toEqual(['logo.png', 'logo', {}]);
});
