import { useEmbedded } from '../support/embedded.js';
import { useGitLab } from '../support/server.js';

const gitlab = useGitLab();
const server = useEmbedded(gitlab);

const GRAPHQL = '/api/graphql';
const TOKEN = `glpat-${'aB3x'.repeat(5)}`;
const nodes = (...rows: object[]) => ({ nodes: rows, pageInfo: { hasNextPage: false } });
const sent = () => gitlab.requests.filter(({ path }) => path === GRAPHQL).map(({ body }: any) => body);
const answer = (dataFor: (query: string) => object) =>
  gitlab.on('POST', GRAPHQL, ({ body }: any) => ({ json: { data: dataFor(body.query) } }));

beforeEach(() => gitlab.on('GET', '/version', { json: { version: '19.3.0-ee', enterprise: true } }));

describe('merge_request.security', () => {
  const injection = {
    severity: 'HIGH',
    state: 'DETECTED',
    title: 'SQL injection',
    location: { file: 'db.rb', start_line: '7' },
  };
  const section = (name: string, status = 'SUCCEEDED', count = 1) => ({
    vulnerabilities_count: count,
    scans: nodes({ name, status }),
  });
  const pipelineOf = (id: number, status = 'SUCCESS', finished_at = '2020-01-01T00:00:00Z') => ({
    id: `gid://gitlab/Ci::Pipeline/${id}`,
    iid: `${id}`,
    status,
    finished_at,
    project: { full_path: 'demo/app' },
  });
  const parsed = (report: object = {}) => ({
    status: 'PARSED',
    report: {
      base_report_created_at: '2026-03-01T09:00:00Z',
      base_report_out_of_date: false,
      added: [],
      fixed: [],
      ...report,
    },
  });

  function ask(scene: any = {}, params = {}) {
    const {
      head = pipelineOf(1),
      summary = { sast: section('semgrep') },
      jobs = [],
      child,
      full = () => parsed(),
    } = scene;
    answer((query) => {
      const isChild = query.includes('pipeline(iid: "2")');
      if (query.includes('headPipeline')) return { project: { mergeRequest: { head_pipeline: head } } };
      if (query.includes('downstream'))
        return { project: { pipeline: { downstream: child && !isChild ? nodes(pipelineOf(2)) : nodes() } } };
      if (query.includes('securityReportSummary'))
        return { project: { pipeline: { summary: isChild ? child : summary, jobs: nodes(...jobs) } } };
      const comparer = query.includes('PARTIAL') ? (scene.partial ?? parsed()) : full();
      return { project: { mergeRequest: { findingReportsComparer: comparer } } };
    });
    return server.call('merge_request.security', { project_id: 'demo/app', merge_request_iid: 1, ...params });
  }

  it('waits while GitLab compares, then says what is added, the worst first, and what is fixed', async () => {
    const replies = [
      { status: 'PARSING', report: null },
      parsed({ added: [injection], fixed: [{ ...injection, title: 'XSS' }] }),
    ];
    const partial = parsed({ added: [{ ...injection, severity: 'CRITICAL', title: `Key ${TOKEN}` }] });
    const { data, frames, text } = await ask({ full: () => replies.shift(), partial }, { interval_seconds: 1 });
    expect(frames.map(({ progress }) => progress)).toEqual([1, 2]);
    expect(data).toMatchObject({
      verdict: 'new_findings',
      added: [
        { severity: 'CRITICAL' },
        { severity: 'HIGH', report_type: 'sast', title: 'SQL injection', location: 'db.rb:7' },
      ],
      fixed: [{ title: 'XSS' }],
      scanned: ['sast'],
    });
    expect(text).not.toContain(TOKEN);
  });

  it('gives the all-clear only for the types that ran', async () => {
    const { data } = await ask({ jobs: [{ name: 'semgrep', status: 'SUCCESS' }] });
    expect(data).toMatchObject({
      verdict: 'no_new_findings',
      not_scanned: expect.arrayContaining(['secret_detection']),
    });
    expect(data.caveats).toBeUndefined();
    expect(sent().filter(({ query }) => query.includes('reportType: SECRET_DETECTION'))).toEqual([]);
  });

  it('finds the scans of a child pipeline', async () => {
    const { data } = await ask({
      summary: {},
      child: { dast: section('dast') },
      full: () => parsed({ added: [injection] }),
    });
    expect(data).toMatchObject({ verdict: 'new_findings', scanned: ['dast'] });
  });

  it.each([
    ['no pipeline', { head: null }, 'not_scanned', /no pipeline/],
    ['no scan', { summary: { sast: null } }, 'not_scanned', /no all-clear/],
    ['hidden scans', { summary: null }, 'not_scanned', /need Ultimate/],
    [
      'an old base',
      { full: () => parsed({ base_report_out_of_date: true }) },
      'inconclusive',
      /out of date \(2026-03-01\)/,
    ],
    ['a job without a report', { jobs: [{ name: 'secrets', status: 'FAILED' }] }, 'inconclusive', /secrets \(failed\)/],
    [
      'more than GitLab compares',
      { summary: { sast: section('semgrep', 'SUCCEEDED', 26) } },
      'inconclusive',
      /only 25/,
    ],
    ['an error', { full: () => ({ status: 'ERROR', status_reason: 'Bad JSON' }) }, 'inconclusive', /Bad JSON/],
    ['a running pipeline', { head: pipelineOf(1, 'RUNNING') }, 'pending', /#1 is running/],
    [
      'scans that are yet to be stored',
      {
        head: pipelineOf(1, 'SUCCESS', new Date().toISOString()),
        summary: {},
        jobs: [{ name: 'semgrep', status: 'SUCCESS' }],
      },
      'pending',
      /storing/,
    ],
  ])('gives no all-clear with %s', async (_what, scene, verdict, caveat) => {
    const { data } = await ask(scene, verdict === 'pending' ? { timeout_seconds: 2 } : {});
    expect([data.verdict, data.caveats.join()]).toEqual([verdict, expect.stringMatching(caveat)]);
  });

  it('does not call fixed what a broken scan left out', async () => {
    const { data } = await ask({
      summary: { sast: section('semgrep', 'REPORT_ERROR') },
      full: () => parsed({ fixed: [injection] }),
    });
    expect([data.verdict, data.fixed]).toEqual(['inconclusive', undefined]);
  });
});

describe('findings and vulnerabilities', () => {
  it('show no secret, even with every field', async () => {
    const findings = nodes(
      {
        report_type: 'SECRET_DETECTION',
        title: `Token ${TOKEN}`,
        description: 'Found hunter2',
        location: { file: '.env', start_line: '3' },
      },
      {
        report_type: 'DAST',
        location: { request_method: 'GET', hostname: 'https://app.test', path: '/a?sid=hunter2' },
        evidence: {
          request: { method: 'GET', url: 'https://me:hunter2@app.test/a?sid=hunter2' },
          response: { status_code: 200 },
        },
      },
    );
    gitlab.on('GET', '/projects/demo%2Fapp/pipelines/900', { json: { iid: 4 } });
    answer(() => ({ project: { pipeline: { securityReportFindings: findings } } }));
    const params = { project_path: 'demo/app', pipeline_id: 900, severity: ['HIGH'], fields: ['*'] };
    const { result, data } = await server.call('security_finding.list', params);
    expect(JSON.stringify(result)).not.toMatch(/hunter2|aB3xaB3x/);
    expect(data.findings).toMatchObject([{ location: '.env:3' }, { evidence: 'GET https://app.test/a answered 200' }]);
    expect(sent()[0].query).toMatch(/pipeline\(iid: "4"\).*severity: \["high"\]/);
    expect(sent()[0].query).not.toMatch(/details|headers|body|summary/);
  });

  it('are the open ones by default, and an empty list is no all-clear', async () => {
    answer(() => ({ project: { vulnerabilities: nodes() } }));
    const { text } = await server.call('vulnerability.list', { project_path: 'demo/app' });
    expect(sent()[0].query).toContain('state: [DETECTED, CONFIRMED]');
    expect(text).toContain('where no scan has run');
  });
});

describe('security attributes', () => {
  const category = (name: string, ...attributes: [string, string][]) => ({
    id: 'gid://gitlab/Security::Category/1',
    name,
    security_attributes: attributes.map(([id, name]) => ({ id: `gid://gitlab/Security::Attribute/${id}`, name })),
  });
  const securityCategories = [
    category('Impact', ['mission_critical', 'Mission Critical'], ['4', 'Low']),
    category('Risk', ['5', 'Low']),
  ];
  const add = (...add_attribute_ids: string[]) => {
    gitlab.on('GET', '/projects/demo%2Fapp', { json: { id: 1 } });
    answer((query) =>
      query.startsWith('query')
        ? { group: { securityCategories } }
        : { securityAttributeProjectUpdate: { errors: [], added_count: 2 } },
    );
    return server.call(
      'security_attribute.project_update',
      { project_id: 'demo/app', add_attribute_ids },
      { confirm: true },
    );
  };

  it('are found by name in the top-level group', async () => {
    await add('mission critical', 'Risk::Low');
    expect(sent()[0].query).toContain('group(fullPath: "demo")');
    expect(sent()[1].variables.input.addAttributeIds).toEqual([
      'gid://gitlab/Security::Attribute/mission_critical',
      'gid://gitlab/Security::Attribute/5',
    ]);
  });

  it('are not guessed at', async () => {
    expect((await add('Low')).text).toMatch(/ambiguous.*Impact::Low.*Risk::Low/);
    expect(sent()).toHaveLength(1);
  });
});

describe('detaching a scan profile by its scan type', () => {
  const profile = (id: number | string, scan_type: string, gitlab_recommended: boolean) => ({
    id: `gid://gitlab/Security::ScanProfile/${id}`,
    scan_type,
    gitlab_recommended,
  });
  const profiles = [
    profile(3, 'SAST', false),
    profile(4, 'SAST', true),
    profile('secret_detection', 'SECRET_DETECTION', true),
  ];
  const detach = (security_scan_profile_id: string) => {
    answer((query) =>
      query.startsWith('mutation')
        ? { payload: { errors: [] } }
        : { group: { availableSecurityScanProfiles: profiles } },
    );
    return server.call(
      'security_scan_profile.detach',
      { security_scan_profile_id, project_ids: [1] },
      { confirm: true },
    );
  };

  it("sends the number of GitLab's own profile", async () => {
    await detach('SAST');
    expect(sent().at(-1).variables.input.securityScanProfileId).toBe('gid://gitlab/Security::ScanProfile/4');
  });

  it('refuses one that was never attached', async () => {
    expect([(await detach('Secret detection')).text, sent().length]).toEqual([
      expect.stringContaining('not in use here'),
      1,
    ]);
  });
});
