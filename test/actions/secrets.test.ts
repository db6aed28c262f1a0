import { useGitLab, useServer } from '../support/server.js';

const gitlab = useGitLab();
const server = useServer(gitlab);
const safe = useServer(gitlab, { args: ['--safe-mode'] });

const app = { project_id: 1 };
const trigger = { ...app, ref: 'main', token: 'hush' };

test.each([
  ['pipeline.trigger_run', { ...trigger, variables: { KEY: 'hush' } }, 'preview'],
  ['project.hook_add', { ...app, url: 'https://chat.example.com/hooks/hush' }, 'preview'],
  ['project.export_schedule', { ...app, upload_url: 'https://store.example.com/hush' }, 'preview'],
  ['pipeline.trigger_run', { ...trigger, variables: [{ key: 'KEY', value: 'hush' }] }, 'must be an object'],
  ['ci_variable.create', { ...app, key: 'KEY', value: { password: 'hush' } }, 'must be a string'],
])('%s repeats no secret of its input (%#)', async (id, params, answer) => {
  const { result, text } = await safe.call(id, params);
  expect(text).toContain(answer);
  expect(JSON.stringify(result)).not.toContain('hush');
});

test('a preview shortens nested text', async () => {
  const actions = [{ action: 'create', file_path: 'a', content: 'word '.repeat(2000) }];
  const { text } = await safe.call('repository.commit_create', { ...app, branch: 'b', commit_message: 'm', actions });
  expect(text).toContain('word word');
  expect(text.length).toBeLessThan(1000);
});

test('what only looks like a secret stays', async () => {
  const kept = { custom_attributes: [{ key: 'team', value: 'blue' }], web_url: 'https://example.com?to=a@b.example' };
  gitlab.on('GET', '/projects/1', { json: kept });
  expect((await server.call('project.get', app)).data).toEqual(kept);
});

test('a file that holds the token says that it was changed', async () => {
  gitlab.on('GET', '*', { text: `token=${gitlab.token}\n` });
  const { data, text } = await server.call('repository.file_get', { ...app, file_path: '.env' });
  expect(data.content).toBe('token=[REDACTED]\n');
  expect(text).toContain('Writing it back would change');
});

test('a variable without its value says how to get it', async () => {
  gitlab.on('GET', '*', { json: { key: 'KEY', value: 'hush' } });
  expect((await server.call('ci_variable.get', { ...app, key: 'KEY' })).text).toContain('reveal: true');
  expect((await server.call('ci_variable.get', { ...app, key: 'KEY', reveal: true })).text).not.toContain('reveal');
});
