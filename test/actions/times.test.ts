import { actions } from '../support/actions.js';
import { useEmbedded } from '../support/embedded.js';
import { useGitLab } from '../support/server.js';

const gitlab = useGitLab();
const server = useEmbedded(gitlab);

const HOUR = 3_600_000;
const list = (updated_after: string) => server.call('issue.list', { project_id: 1, updated_after });
const sent = () => gitlab.requests.find(({ path }) => path.endsWith('/issues'))!.query.updated_after as string;

test.each([
  '2026-03-02',
  '2026-03-02T09:15',
  '2026-03-02 09:15:00 UTC',
  '2026-03-02T09:15:00.5+01:00',
  '20260302T0915Z',
])('a filter sends %s as it is', async (time) => {
  await list(time);
  expect(sent()).toBe(time);
});

test.each([
  ['12h', 12],
  ['7d', 7 * 24],
  ['2 weeks ago', 14 * 24],
  ['1 month', 30 * 24],
])('a filter reads %s as %d hours ago', async (age, hours) => {
  await list(age);
  expect(Math.round((Date.now() - Date.parse(sent())) / HOUR)).toBe(hours);
});

test.each(['last week', '03/02/2026', '2026-02-30', '2026-03-02T25:00', '6m', '7'])(
  'a filter refuses %s, and shows its forms',
  async (time) => {
    expect([(await list(time)).text, gitlab.requests]).toEqual([expect.stringMatching(/YYYY-MM-DD.*7d/), []]);
  },
);

test('an expiry takes no age', async () => {
  const { text } = await server.call('pipeline.trigger_create', { project_id: 1, description: 'x', expires_at: '7d' });
  expect([text, gitlab.requests]).toEqual([expect.stringContaining('YYYY-MM-DD'), []]);
});

test('no action leaves a date or a time for GitLab to guess at', () => {
  const times = actions.flatMap(({ id, params }) =>
    Object.entries(params)
      .filter(
        ([name, { spec }]) =>
          /(_at|_after|_before|_date|^since|^until)$/.test(name) && spec.type === 'string' && !spec.enum,
      )
      .map(([name, { spec }]) => ({ name: `${id} ${name}`, spec })),
  );
  expect(times.length).toBeGreaterThan(100);
  expect(times.filter(({ spec }) => !spec.read).map(({ name }) => name)).toEqual([]);
});
