import { useEmbedded } from '../support/embedded.js';
import { useGitLab } from '../support/server.js';

const gitlab = useGitLab();
const server = useEmbedded(gitlab);

const ISSUE = ['issue.update', { issue_iid: 1 }, 'description'] as const;
const MERGE_REQUEST = ['merge_request.update', { merge_request_iid: 1 }, 'description'] as const;
const WIKI = ['wiki.update', { slug: 'home' }, 'content'] as const;

async function update(
  [id, place, field]: readonly [string, object, string],
  stored: string,
  edit: string[],
  more = {},
) {
  gitlab.reset();
  gitlab.on('*', '/projects/:id/:kind/:key', ({ body }) => ({
    json: { iid: 1, slug: 'home', [field]: stored, ...(body as any) },
  }));
  const params = { project_id: 'demo/app', ...place, edits: [{ old_text: edit[0], new_text: edit[1] }], ...more };
  const { text } = await server.call(id, params, { confirm: 'quick_actions' in more });
  const body: any = gitlab.requests.find(({ method }) => method === 'PUT')?.body;
  expect(body?.edits).toBeUndefined();
  return { text, sent: body?.[field] };
}

describe.each([[ISSUE], [MERGE_REQUEST], [WIKI]])('%j', (target) => {
  test('changes only the match, however much that is', async () => {
    expect((await update(target, 'é\r\nb\r\n/usr/bin\r\n', ['é\nb', '$&\nc'])).sent).toBe('$&\r\nc\r\n/usr/bin\r\n');
    const most = 'a line of some length\n'.repeat(300);
    expect((await update(target, `${most}end`, [most, ''])).sent).toBe('end');
  });

  test('writes nothing without one match, or beside a whole text', async () => {
    expect(await update(target, 'one two', ['one too', ''])).toEqual({ text: expect.stringContaining('1: one two') });
    const both = await update(target, 'one', ['one', ''], { [target[2]]: 'new' });
    expect(both).toEqual({ text: expect.stringContaining('cannot be used together') });
  });
});

test.each([[ISSUE], [MERGE_REQUEST]])('%j runs no quick action, and keeps stored lines', async (target) => {
  for (const edit of [
    ['Do not /close', '/close'],
    ['Do not ', ''],
  ]) {
    const { text, sent } = await update(target, '/etc is full\n\nDo not /close', edit);
    expect([text, sent]).toEqual([expect.stringContaining('Kept as text'), '/etc is full\n\n`/close`']);
  }
  const asked = await update(target, 'a', ['a', '/close'], { quick_actions: true });
  expect(asked).toEqual({ text: expect.stringContaining('cannot run quick actions') });
});
