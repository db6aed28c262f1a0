import { actions } from '../support/actions.js';
import { argumentsFor } from '../catalogue/arguments.js';
import { useEmbedded } from '../support/embedded.js';
import { useGitLab, writes } from '../support/server.js';

const gitlab = useGitLab();
const server = useEmbedded(gitlab);

const app = { project_id: 1 };
const TOKEN = ['glpat', 'x'.repeat(20)].join('-');

describe('fields', () => {
  const variables = [{ key: 'KEY', value: 'hush' }];
  const secrets = {
    variables,
    token: 'hush',
    runners_token: 'hush',
    custom_headers: variables,
    import_url: 'https://a:hush@b',
  };
  const paths = ['variables.value', 'token', 'runners_token', 'custom_headers.value', 'import_url'];
  const fields = [...paths, ...paths.map((path) => `owner.${path}`)];

  test('bring no secret out of any action', async () => {
    const reply = { id: 7, iid: 7, name: 'thing', ...secrets, owner: secrets };
    const answered: string[] = [];
    for (const action of actions.filter(({ params, rest, reveals }) => params.fields && rest && !reveals)) {
      if (/transfer|wait|merge_request\.(merge|approve)$/.test(action.id)) continue;
      gitlab.reset();
      gitlab.on('*', '/:first/*', { json: action.rest!.list ? [reply] : reply });
      const { result, data } = await server.call(
        action.id,
        { ...argumentsFor(action, 'least'), fields },
        { confirm: true },
      );
      expect([action.id, JSON.stringify(result).includes('hush')]).toEqual([action.id, false]);
      if (JSON.stringify(data ?? {}).includes('"variables"')) answered.push(action.id);
    }
    expect(answered).toContain('pipeline.schedule_update');
    expect(answered.length).toBeGreaterThan(150);
  }, 60_000);
});

describe('what CI wrote', () => {
  const output = `curl failed\nusing ${TOKEN}\nDB_PASSWORD=hunter22`;
  const privateKey = `-----BEGIN ${'PRIVATE'} KEY-----\nhunter22\n`;
  const suite = {
    name: 'unit',
    suite_error: output,
    test_cases: [{ status: 'failed', system_output: output, stack_trace: privateKey }],
  };

  test.each([
    ['pipeline.test_report', { pipeline_id: 1 }, { json: { test_suites: [suite] } }],
    ['pipeline.test_report_summary', { pipeline_id: 1 }, { json: { test_suites: [suite] } }],
    ['pipeline.get', { pipeline_id: 1, fields: ['*'] }, { json: { id: 1, yaml_errors: output } }],
    ['pipeline.get', { pipeline_id: 1, fields: ['*'] }, { json: { id: 1, name: `using ${TOKEN.slice(0, 18)}…` } }],
    [
      'merge_request.get',
      { merge_request_iid: 1, fields: ['*'] },
      { json: { head_pipeline: { yaml_errors: output } } },
    ],
    ['job.download_single_artifact', { job_id: 1, artifact_path: 'a.log' }, { text: output }],
    ['template.lint', { content: 'a: b' }, { json: { valid: false, errors: [output] } }],
    ['repository.commit_statuses', { sha: 'a'.repeat(40) }, { json: [{ id: 1, description: output }] }],
    ['pipeline.create', { ref: 'main' }, { status: 400, json: { message: { base: [output] } } }],
  ])('is masked in %s', async (id, params, reply) => {
    gitlab.on('*', '/projects/*', reply);
    const { result, text } = await server.call(id, { ...app, ...params });
    expect(text).toContain('using [REDACTED]');
    expect(JSON.stringify(result)).not.toMatch(/glpat|hunter22/);
  });

  test('stays whole where it was asked for, or is not text', async () => {
    gitlab.on('GET', '*/variables', { json: [{ key: 'KEY', value: TOKEN }] });
    expect((await server.call('pipeline.variables', { ...app, pipeline_id: 1, reveal: true })).text).toContain(TOKEN);

    const content = `eyJ${'A'.repeat(21)}////`;
    gitlab.on('GET', '*/a.bin', { bytes: Buffer.from(content, 'base64') });
    const { data } = await server.call('job.download_single_artifact', { ...app, job_id: 1, artifact_path: 'a.bin' });
    expect(data).toMatchObject({ encoding: 'base64', content });
  });
});

describe('masked or cut text', () => {
  const environment = { ...app, environment_id: 1 };

  test.each([
    ['https://ci.example/?projectKey=SHOP', 'https://ci.example/?projectKey=[REDACTED]'],
    ['https://bot:pw@ci.example/', 'https://[REDACTED]@ci.example/'],
  ])('%s is read with a warning, and cannot be written back', async (external_url, shown) => {
    gitlab.on('*', '*/environments/1', { json: { id: 1, external_url } });
    const { data } = await server.call('environment.get', environment);
    expect(data).toMatchObject({ external_url: shown, warnings: [expect.stringContaining('Do not write that back')] });

    const { text } = await server.call(
      'environment.update',
      { ...environment, external_url: shown },
      { confirm: true },
    );
    expect(text).toContain('leave external_url out');
    expect(writes(gitlab)).toEqual([]);
  });

  test.each(['a = [REDACTED]', 'long… [line cut]', 'long… (12 more characters)'])(
    '%s is written only once confirmed, at any depth',
    async (content) => {
      gitlab.on('POST', '*/commits', { status: 201, json: { id: 'abc' } });
      const actions = [{ action: 'create', file_path: 'a', content }];
      const params = { ...app, branch: 'main', commit_message: 'm', actions };
      expect((await server.call('repository.commit_create', params)).text).toMatch(/actions\.0\.content.*confirm=true/);
      expect(writes(gitlab)).toEqual([]);

      expect((await server.call('repository.commit_create', params, { confirm: true })).text).toContain(
        'sent as it is',
      );
      expect(writes(gitlab)).toMatchObject([{ body: { actions: [{ content }] } }]);
    },
  );

  test('can be searched for', async () => {
    gitlab.on('GET', '*/issues', { json: [] });
    expect((await server.call('issue.list', { ...app, search: '[REDACTED]' })).isError).toBe(false);
  });
});
