import { createHash } from 'node:crypto';
import { useGitLab, useServer } from '../support/server.js';
import { tokens } from '../support/tokens.js';

const gitlab = useGitLab();
const server = useServer(gitlab);

const noise = createHash('shake256', { outputLength: 40_000 }).update('seed').digest();
const inLines = (text: string) => text.replace(/.{60}/g, '$&\n');

const DENSE = {
  digits: inLines([...noise].map((byte) => byte % 2).join(',')),
  base64: inLines(noise.toString('base64')),
};

describe.each(Object.entries(DENSE))('a long text of %s', (_name, text) => {
  test.each([
    ['issue.get', { issue_iid: 1 }, { json: { description: text } }, /continue_at: "description:/],
    ['repository.file_get', { file_path: 'a' }, { text }, /call again with start_line/],
    ['mr_review.raw_diffs', { merge_request_iid: 1 }, { text }, /call again with offset/],
    ['job.trace', { job_id: 1, start_line: 1, lines: 1000 }, { text }, /start_line/],
  ])('%s stays well under 25,000 tokens, with one way to go on', async (id, params, reply, advice) => {
    gitlab.on('GET', '*', reply);
    const result = await server.call(id, { project_id: 1, ...params });
    expect(tokens(result.text)).toBeLessThan(19_000);
    expect(result.text).toMatch(advice);
    expect(result.text.includes('continue_at')).toBe(id === 'issue.get');
  });
});

test.each([noise.subarray(0, 16 * 1024), Buffer.from('a/1+'.repeat(5461), 'base64')])(
  'the largest binary content is never cut (%#)',
  async (bytes) => {
    gitlab.on('GET', '*', { bytes });
    const { data } = await server.call('repository.file_get', { project_id: 1, file_path: 'a' });
    expect(data.content).toBe(bytes.toString('base64'));
  },
);
