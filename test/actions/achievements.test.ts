import { text } from 'node:stream/consumers';
import { createServer } from 'node:http';
import { once } from 'node:events';
import { useEmbedded } from '../support/embedded.js';

// The form is read by Node's own parser.
const forms: FormData[] = [];
const receiver = createServer(async (request, response) => {
  const headers = { 'content-type': request.headers['content-type'] ?? '' };
  if (request.method === 'POST') forms.push(await new Response(await text(request), { headers }).formData());
  const achievement = { id: 'gid://gitlab/Achievements::Achievement/3', avatar_url: '/uploads/star.png' };
  response.setHeader('content-type', 'application/json');
  response.end(JSON.stringify({ data: { achievementsUpdate: { errors: [], achievement } } }));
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
