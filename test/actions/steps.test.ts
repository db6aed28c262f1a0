// What a host application sees of a workflow's steps.
import { ForbiddenException } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import fc from 'fast-check';
import { GitLabMcpModule } from 'nestjs-gitlab-mcp';
import { defineAction, defineWizard } from '../../src/core/action/index.js';
import { Catalog } from '../../src/core/action/catalog.js';
import { progressInSlot } from '../../src/core/action/step-progress.js';
import { callAction } from '../../src/testing.js';
import { PACKAGE, useDisk } from '../files/setup.js';
import { head_sha, mr, notesIn, reviewIn } from '../review/setup.js';
import { useGitLab, writes } from '../support/server.js';

const gitlab = useGitLab();
const disk = useDisk();
let app: any;
let vetoed: string | undefined;
let records: any[];
let inputs: Record<string, any>;

class Hook {
  around({ action, input }, proceed) {
    inputs[action.id] = input;
    if (action.id === vetoed) throw new ForbiddenException(`No ${action.id} here.`);
    return proceed();
  }

  ended(record) {
    records.push(record);
  }
}

beforeAll(async () => {
  const options = { gitlabUrl: gitlab.url, logLevel: 'error', allowedUploadDirs: [disk.at('..')], hooks: [new Hook()] };
  app = await NestFactory.createApplicationContext(GitLabMcpModule.forRoot(options as any), { logger: false });
});
afterAll(() => app.close());
beforeEach(() => {
  [vetoed, records, inputs] = [undefined, [], {}];
  disk.write('dist/a.bin');
});

const call = (id, params, options = {}) => callAction(app, id, params, { token: gitlab.token, ...options });
const audit = () => records.map(({ action, via, outcome }) => `${action}${via ? ` via ${via}` : ''}: ${outcome}`);

describe('mr_review.submit', () => {
  const comments = [{ file: 'src/retry.ts', line: 7, body: 'Why?' }];

  test('a veto of the approval stops it there, and the error says what stands', async () => {
    vetoed = 'merge_request.approve';
    const { text } = await call('mr_review.submit', { ...mr, head_sha, comments, summary: 'Fine', approve: true });
    expect(text).toMatch(/No merge_request.approve here.*Published: src\/retry.ts:7, the summary.*Not approved/s);
    expect(writes(gitlab).filter(({ path }) => path.endsWith('/approve'))).toEqual([]);
    expect(audit()).toEqual([
      'mr_review.draft_note_create via mr_review.submit: ok',
      'mr_review.draft_note_publish_all via mr_review.submit: ok',
      'mr_review.note_create via mr_review.submit: ok',
      'merge_request.approve via mr_review.submit: refused',
      'mr_review.submit: refused',
    ]);
  });

  test('its steps share one read of the diff', async () => {
    const three = ['a', 'b', 'c'].map((body) => ({ ...comments[0], body }));
    expect((await call('mr_review.submit', { ...mr, head_sha, comments: three })).data.published).toBe(3);
    expect(gitlab.requests.filter(({ path }) => path.endsWith('/diffs'))).toHaveLength(1);
  });

  test('a step leaves the code of a suggestion as it is', async () => {
    const comment = { ...comments[0], body: '>>>\nquoted\n>>>', suggestion: '/close' };
    expect((await call('mr_review.submit', { ...mr, head_sha, comments: [comment] })).data.published).toBe(1);
    expect(notesIn(gitlab)[0].body).toContain('```suggestion:-0+0\n/close\n```');
  });

  test('a draft with a suggestion needs its line', async () => {
    const { text } = await call('mr_review.draft_note_create', { ...mr, suggestion: 'x' });
    expect([text, reviewIn(gitlab).drafts]).toEqual(['A suggestion needs file and line.', []]);
  });
});

describe('release.publish', () => {
  const publish = () =>
    call('release.publish', { project_id: 1, tag_name: 'v2.0.0', ref: 'main', directory_path: disk.at('dist') });

  test('a veto of the tag stops it before any write', async () => {
    vetoed = 'tag.create';
    expect((await publish()).text).toMatch(/No tag.create here.*in place: nothing/s);
    expect(writes(gitlab)).toEqual([]);
    expect(audit()).toEqual(['tag.create via release.publish: refused', 'release.publish: refused']);
  });

  test('a hook sees the files and the links, and after a late veto a second call finishes', async () => {
    vetoed = 'release.create';
    expect((await publish()).text).toMatch(/No release.create here.*in place: the tag, 2 of the 2 files/s);
    expect(inputs['release.create'].links.map(({ name }) => name)).toEqual(['a.bin', 'SHA256SUMS']);
    expect(records[1].target).toMatchObject({ file_name: 'a.bin', file_path: disk.at('dist/a.bin') });
    expect(audit()).toEqual([
      'tag.create via release.publish: ok',
      'package.publish via release.publish: ok',
      'package.publish via release.publish: ok',
      'release.create via release.publish: refused',
      'release.publish: refused',
    ]);
    vetoed = undefined;
    expect((await publish()).data.this_call).toMatchObject({ uploaded_files: 0, created_release: true });
  });
});

const LINK = { name: 'a', url: 'https://example.com/a' };

test.each([
  ['package.publish_directory', 'package.publish', { ...PACKAGE, directory_path: disk.at('dist') }, /Published 0 of 1/],
  [
    'package.publish_and_link',
    'release.link_create',
    { ...PACKAGE, file_path: disk.at('dist/a.bin'), tag_name: 'v1.0.0' },
    /a.bin is published/,
  ],
  [
    'release.link_create_batch',
    'release.link_create',
    { project_id: 1, tag_name: 'v1.0.0', links: [LINK] },
    /Added 0 of 1/,
  ],
])('%s is vetoed at %s', async (id, step, params, whatStands) => {
  vetoed = step;
  expect((await call(id, params)).text).toMatch(whatStands);
  expect(audit().slice(-2)).toEqual([`${step} via ${id}: refused`, `${id}: refused`]);
});

describe("a wizard's last action", () => {
  test.each([
    ['with', 2],
    ['without', undefined],
  ])('shows its progress, %s a total', async (name, total) => {
    const catalog = app.get(Catalog, { strict: false });
    const run = (_input, { progress }) => {
      for (const done of [0, 1, 2]) progress.report({ progress: done, total, message: `${done} done` });
      return {};
    };
    catalog.add(defineAction({ id: `deploy.${name}`, kind: 'write', description: 'Deploy.', run }));
    const messages = { confirming: 'Confirming', creating: 'Deploying', created: 'Deployed' };
    const wizard = { description: 'Ask.', phases: [], summary: () => 'Go?', creates: `deploy.${name}`, messages };
    catalog.add(defineWizard({ id: `interactive.${name}`, ...wizard }));

    const { frames } = await call(`interactive.${name}`, {}, { answers: { confirmed: true } });
    expect(frames.map(({ message }) => message).join()).toBe('Confirming,Deploying,0 done,1 done,2 done,Deployed');
    expect(frames.map(({ progress }) => progress)).toEqual([
      0,
      1,
      ...(total ? [1.25, 1.5, 1.75] : [1.5, expect.closeTo(5 / 3), 1.75]),
      2,
    ]);
    expect(new Set(frames.map((frame) => frame.total))).toEqual(new Set([2]));
  });

  test('any rising series rises strictly inside its slot', () => {
    const advance = fc.record({
      by: fc.integer({ min: 1, max: 2 ** 20 }),
      left: fc.option(fc.nat(1000), { nil: undefined }),
    });
    const property = fc.property(fc.array(advance, { maxLength: 50 }), (advances) => {
      const seen: number[] = [];
      const slot = progressInSlot(
        { report: ({ progress }) => seen.push(progress) },
        { after: 3, total: 4, message: '' },
      );
      let progress = -1;
      for (const { by, left } of advances) {
        progress += by;
        slot.report({ progress, total: left === undefined ? undefined : progress + left });
      }
      expect(seen).toHaveLength(advances.length);
      expect([3, ...seen, 4].every((value, index, all) => index === 0 || value > all[index - 1])).toBe(true);
    });
    fc.assert(property, { seed: 1 });
  });
});
