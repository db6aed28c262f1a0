import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { failedJobLog } from '../../src/stand-in/runner-log.js';
import { faultOf } from '../../src/workflows/diagnose/fault.js';
import { casesOf, causeIn, noise, WRAPPINGS } from '../job-logs/corpus.js';
import { useEmbedded } from '../support/embedded.js';
import { useGitLab, writes } from '../support/server.js';
import { addPipeline } from './pipelines.js';

const faultIn = (log: string) => faultOf({ reason: 'script_failure', cause: causeIn(log) });
const logOf = (output: string) => failedJobLog({ script: `$ ./build\n${output}\n` });
const building = (lines: number) => Array.from({ length: lines }, (_, n) => `Building part ${n}`).join('\n');

test.each([
  'npm error code ECONNRESET\nnpm error network aborted\nnpm error A complete log of this run can be found in: /x.log',
  'npm error code E503\nnpm error 503 Service Unavailable - GET https://registry.example/left-pad',
  'error An unexpected error occurred: "https://registry.example/a.tgz: ESOCKETTIMEDOUT".',
  "WARNING: Retrying (Retry(total=0)) after connection broken by 'ReadTimeoutError': /simple/flask/\nERROR: Could not find a version that satisfies the requirement flask",
  'Traceback (most recent call last):\n  File "get.py", line 3, in <module>\nConnectionResetError: [Errno 104] Connection reset by peer',
  '[ERROR] Failed to execute goal on project app: Could not transfer artifact a:b:jar:1 from/to central: status code: 502, reason phrase: Bad Gateway (502)\n[ERROR] -> [Help 1]',
  "> Task :compileJava FAILED\n* What went wrong:\n> Could not GET 'https://repo.example/a.pom'.\n   > Read timed out\nBUILD FAILED in 31s",
  'main.go:5:2: example.com/a@v1.0.0: Get "https://proxy.example/a.zip": net/http: TLS handshake timeout',
  'main.go:5:2: example.com/a@v1.0.0: Get "https://proxy.example/a.zip": unexpected EOF',
  'Gem::RemoteFetcher::UnknownHostError: timed out\nSocketError: getaddrinfo: Name or service not known',
  'error NU1301: Unable to load the service index.\nResponse status code does not indicate success: 429 (Too Many Requests).',
  'Err:1 http://deb.example stable InRelease\n  Temporary failure resolving deb.example\nE: Unable to locate package jq',
  'E: Could not get lock /var/lib/dpkg/lock-frontend. It is held by process 91',
  'curl: (22) The requested URL returned error: 504',
  'curl: (28) Operation timed out after 30001 milliseconds with 0 bytes received',
  'error: RPC failed; curl 18 transfer closed with outstanding read data remaining\nfatal: early EOF',
  'ERROR: failed to solve: node:22: toomanyrequests: You have reached your pull rate limit.',
  'ssh: connect to host deploy.example port 22: No route to host',
  `g++: fatal error: Killed signal terminated program cc1plus\n${building(100)}\nmake: *** [Makefile:9: all] Error 2`,
  './build: line 4:    71 Killed                  node build.js',
  '--- FAIL: TestSave (0.01s)\n    save_test.go:9: write /tmp/a: no space left on device\n--- PASS: TestLoad (0.00s)\nFAIL',
])('an outage is worth a retry: %j', (output) => {
  expect(faultIn(logOf(output))).toBe('runner');
  expect(faultIn(failedJobLog({ script: `$ ./build\n${output}\n$ exit $STATUS\n` }))).toBe('runner');
});

test.each([
  'npm warn tarball fetch failed, retrying: ECONNRESET\nnpm error ERESOLVE unable to resolve dependency tree',
  'npm error code E404\nnpm error 404 Not Found - GET https://registry.example/left-pda',
  "curl: (6) Could not resolve host: cache.example\nsrc/a.c:3:1: error: expected ';' before '}' token",
  `curl: (56) Connection reset by peer\n${building(60)}\nThe bundle is over its budget`,
  'curl: (60) SSL certificate problem: certificate has expired\nfatal: SSL connect error: certificate has expired',
  'Error: connect ECONNREFUSED 127.0.0.1:5432',
  '✕ retries when the connection is reset (4 ms)\nTests: 1 failed, 1 total',
  '● saves › reports no space left on device\n  Expected: "ENOSPC"\n  Received: undefined',
  'AssertionError: expected 503 Service Unavailable to equal 200 OK',
  'Error: ENOSPC: no space left on device\n✓ survives a full disk\nCoverage of 71% is below the threshold',
  "src/net.ts:9:5 - error TS2304: Cannot find name 'ECONNRESET'.",
  'src/net.py:12:1: E501 line too long\n12 |     raise Fault("connection refused")',
  "src/net.c:4:9: error: 'ETIMEDOUT' undeclared (first use in this function)",
  'FAILED tests/test_api.py::test_get - ConnectionError: Connection refused\n=== 1 failed, 3 passed in 0.2s ===',
  'Title: Connection reset leads to denial of service\nerror: 1 vulnerability found!',
  'FATAL ERROR: Reached heap limit Allocation failed - JavaScript heap out of memory',
  'Segmentation fault (core dumped)',
])('what only looks like one needs a fix: %j', (output) => expect(faultIn(logOf(output))).toBe('code'));

test.each([0, 99, 120, 149, 2000])('after %i lines, a full disk counts for 300 more and any passes', (before) => {
  const faultAfter = (lines: string) =>
    faultIn(logOf(`${building(before)}\n--- FAIL: TestSave\nwrite /tmp/a: no space left on device\n${lines}`));
  const passes = '--- PASS: TestLoad\n'.repeat(1000);
  expect([building(290), building(310), passes + building(290)].map(faultAfter)).toEqual(['runner', 'code', 'runner']);
});

test('a test that passed long before still makes a refused connection its own', () =>
  expect(faultIn(logOf(`✓ starts\n${building(2000)}\nError: connect ECONNREFUSED 10.0.0.1:80`))).toBe('code'));

test('an outage in an earlier command does not count', () =>
  expect(faultIn(failedJobLog({ script: '$ ./warm || true\nBad Gateway\n$ make\nerror: no x\n' }))).toBe('code'));

test('no real failure of a tool passes for an outage, among tests that log refused connections', () => {
  const retried = ['tuning', 'held-out', 'second']
    .flatMap(casesOf)
    .flatMap(({ name, output }) =>
      Object.entries(WRAPPINGS).flatMap(([how, wrap]) =>
        faultIn(wrap(output, 100)) === 'code' ? [] : `${name} ${how}`,
      ),
    );
  expect(retried).toEqual([]);
});

test.each([
  ['runner', 'Skipping Git submodules setup\nfatal: the remote end hung up unexpectedly\n'],
  [
    'runner',
    "fatal: unable to access 'https://git.example/lib.git/': Could not resolve host\nFailed to clone submodule\n",
  ],
  ['unknown', "fatal: No url found for submodule path 'lib' in .gitmodules\n"],
])('a checkout that fails: %s (%#)', (fault, prepare) => expect(faultIn(failedJobLog({ prepare }))).toBe(fault));

describe('the result', () => {
  const gitlab = useGitLab();
  const server = useEmbedded(gitlab);
  const outage = { log: logOf(`${noise(40)}write /tmp/a: no space left on device\n${building(200)}`) };

  test.each([
    [1, ['jobs']],
    [3, ['jobs', 'jobs', 'jobs']],
    [11, ['pipelines']],
  ])('says which of %i + 1 jobs to retry, and its call does that', async (count, retried) => {
    const names = Array.from({ length: count }, (_, n) => `e2e-${n}`);
    addPipeline(gitlab, 50, [
      { name: 'lint', log: logOf('error: no x') },
      ...names.map((name) => ({ name, ...outage })),
    ]);
    const { data } = await server.call('pipeline.diagnose', { project_id: 'demo/app', pipeline_id: 50 });
    expect(data.retry_or_fix).toMatch(/^Fix: lint\. Retry: e2e-0/);
    expect(data.failures[1].excerpt).toContain('no space left');

    gitlab.on('POST', /\/retry$/, { status: 201, json: { id: 1 } });
    const [, action, params] = /^To retry, call (\S+) (.+)$/.exec(data.next_steps[0])!;
    await server.call(action, JSON.parse(params));
    const paths = writes(gitlab).map(({ path }) => path.split('/'));
    expect(paths.map((path) => path[3])).toEqual(retried);
    expect(paths.map((path) => Number(path[4]))).toContain(count > 10 ? 50 : data.failures[1].job_id);
    expect(paths.map((path) => Number(path[4]))).not.toContain(data.failures[0].job_id);
  });
});

// These logs are not ours to ship. A skipped test would fail CI, so without them there is none.
const logs = join(process.env.REFERENCE_DATA_DIR ?? '../shared', 'ci-logs');
if (existsSync(logs)) {
  test('on labelled logs of real runners, "retry" has an F1 of at least 0.94', () => {
    const retriesIn = (label: string) =>
      readdirSync(join(logs, label)).map((name) =>
        ['runner', 'timeout'].includes(faultIn(readFileSync(join(logs, label, name), 'utf8'))),
      );
    const intermittent = retriesIn('intermittent');
    const [right, wrong] = [intermittent, retriesIn('regular')].map((all) => all.filter(Boolean).length);
    expect((2 * right) / (right + wrong + intermittent.length)).toBeGreaterThanOrEqual(0.94);
  });
}
