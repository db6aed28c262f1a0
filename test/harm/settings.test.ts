import { spawnSync } from 'node:child_process';
import { mkdtempSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Test } from '@nestjs/testing';
import { GitLabMcpModule } from 'nestjs-gitlab-mcp';
import { readCommandLine } from '../../src/config/command-line.js';
import { cleanEnv, MAIN } from '../support/process.js';
import { startServer, useGitLab, writes } from '../support/server.js';
import { useTempFolder } from '../support/temp-folder.js';

const gitlab = useGitLab();
const folder = useTempFolder('settings');

const file = join(folder, 'server.env');
const GUARD = 'GITLAB_MCP_READ_ONLY=true';
const utf16 = (text) => Buffer.from(text, 'utf16le');

function configFrom(content) {
  writeFileSync(file, content);
  return readCommandLine([`--env-file=${file}`], {}).config;
}

describe('an env file', () => {
  it('keeps the server read-only below an indented comment', async () => {
    writeFileSync(join(folder, '.gitlab-mcp-server.env'), `GITLAB_MCP_LOG_LEVEL=warn\n  # careful\n${GUARD}\n`);
    const server = await startServer(gitlab, { env: { HOME: folder } });
    const { text } = await server.call('issue.create', { project_id: 1, title: 't' });
    await server.close();
    expect([text, writes(gitlab)]).toEqual([expect.stringContaining('read-only'), []]);
  });

  it('stops the server if it is a link that leads nowhere', () => {
    const HOME = mkdtempSync(join(folder, 'home-'));
    symlinkSync(join(HOME, 'moved'), join(HOME, '.gitlab-mcp-server.env'));
    const env = cleanEnv({ HOME, GITLAB_URL: gitlab.url, GITLAB_TOKEN: gitlab.token });
    const { status, stderr } = spawnSync(process.execPath, [MAIN], { env, input: '', encoding: 'utf8' });
    expect([status, stderr]).toEqual([2, expect.stringContaining('The env file cannot be read')]);
  });

  it.each([
    ['an indented comment', `A=1\n  # careful\n${GUARD}`],
    ['a line of blanks', `A=1\n \t\n${GUARD}`],
    ['indentation by tabs', `A=1\n\t${GUARD}`],
    ['a byte order mark and CRLF', `\ufeff${GUARD}\r\nA=1\r\n`],
    ['carriage returns alone', `A=1\r${GUARD}\r`],
    ['UTF-16, as PowerShell saves it', utf16(`\ufeff${GUARD}\r\n`)],
    ['big-endian UTF-16', utf16(`\ufeff${GUARD}\r\n`).swap16()],
    ['a comment in Windows-1252', Buffer.from(`# café\n${GUARD}`, 'latin1')],
    ['export', `export  ${GUARD}`],
    ['blanks around =', 'GITLAB_MCP_READ_ONLY \t=\t "true" '],
    ['a comment after the value', `${GUARD} # not GITLAB_MCP_READ_ONLY=false`],
    ['a colon', 'GITLAB_MCP_READ_ONLY: true'],
    ['the same line twice', `${GUARD}\n${GUARD}`],
    ['an empty variable before it', `GITLAB_MCP_DEFAULT_PROJECT=\n${GUARD}`],
    ["another program's key of several lines", `KEY="-----BEGIN\nab+/\ncd==\n-----END"\n${GUARD}`],
    ["another program's open quote", `A="b\n${GUARD}`],
  ])('is read with %s', (_, content) => {
    expect(configFrom(content).readOnly).toBe(true);
  });

  it('keeps a quoted # and a Windows path', () => {
    expect(configFrom(`GITLAB_TOKEN="a#b"\nGITLAB_MCP_CA_FILE=C:\\new\\root.pem`)).toMatchObject({
      token: 'a#b',
      caFile: 'C:\\new\\root.pem',
    });
  });

  it.each([
    ['A=1\nGITLAB_MCP_READ_ONLY true', /Line 2 of .*server.env is not of the form NAME=value/],
    ['GITLAB_MCP_READ_ONLY', /Line 1 .* NAME=value/],
    ['glpat-secret', /Line 1 .* NAME=value/],
    [`set ${GUARD}`, /Line 1 .* NAME=value/],
    [`$env:${GUARD}`, /Line 1 .* NAME=value/],
    [`"${GUARD}"`, /Line 1 .* NAME=value/],
    ['--read-only', /Line 1 .* NAME=value/],
    [utf16(GUARD), /Line 1 .* NAME=value/],
    [Buffer.concat([Buffer.from('A=1\n'), utf16(`${GUARD}\r\n`)]), /Line 2 .* NAME=value/],
    ['GITLAB_MCP_EXCLUDE_TOOLS=issue.delete,\n  project.delete', /Line 2 .* NAME=value/],
    [`GITLAB_TOKEN="glpat-secret\n${GUARD}`, /Line 1 .* does not close the quote/],
    [`A="b\n${GUARD}\nC=d"`, /Line 2 .* inside a quote/],
    [`A=glpat-secret${GUARD}`, /Line 1 .* two settings/],
    [`GITLAB_MCP_DEFAULT_PROJECT=a/b ${GUARD}`, /Line 1 .* two settings/],
    [`${GUARD}\nGITLAB_MCP_READ_ONLY=`, /Line 1 .* a later line/],
    ['GITLAB_MCP_EXCLUDE_TOOLS=issue\nGITLAB_MCP_EXCLUDE_TOOLS=wiki', /Line 1 .* a later line/],
    ['GITLAB_TOKEN=glpat-secret#1', /Line 1 .* # that would cut/],
    ['GITLAB_MCP_CA_FILE="C:\\new\\ca.pem"', /Line 1 .* single quotes/],
    [Buffer.from('GITLAB_MCP_ALLOWED_UPLOAD_DIRS=/café', 'latin1'), /Line 1 .* not UTF-8/],
    ['gitlab_mcp_read_only=true', /Did you mean GITLAB_MCP_READ_ONLY/],
    ['READ_ONLY=true', /Did you mean GITLAB_MCP_READ_ONLY/],
    ['GITLAB_MCP_READ_ONLY=“true”', /must be true or false/],
    ['GITLAB_MCP_EXCLUDE_TOOLS=${EXCLUDED}', /must be action ids/],
    ['GITLAB_MCP_ENV_FILE=other.env', /has no effect in/],
    ['HTTPS_PROXY=http://127.0.0.1:3128', /HTTPS_PROXY has no effect in/],
  ])('is refused for %#', (content, message) => {
    expect(() => configFrom(content)).toThrow(message);
    expect(() => configFrom(content)).not.toThrow('glpat-secret');
  });
});

describe('a variable', () => {
  it.each([
    'gitlab_mcp_read_only',
    'GITLAB-MCP-READ-ONLY',
    'GITLAB_MCP_READ_ONLY ',
    'GITLAB_READ_ONLY',
    'GITLAB_READ_ONLY_MODE',
    'GITLAB_MCP_READ_ONLY_MODE',
    'GITLABMCP_READ_ONLY',
    'GITLB_MCP_READ_ONLY',
    'MCP_READONLY',
  ])('named %j is refused, with the right name', (name) => {
    expect(() => readCommandLine([], { [name]: 'true' })).toThrow('Did you mean GITLAB_MCP_READ_ONLY?');
  });

  it.each(['GITLAB_MCP_DISABLED_TOOLS', 'GITLAB_MCP_PORT', 'GITLAB_ALLOWED_PROJECT_IDS', 'gitlab_url'])(
    'named %s is refused',
    (name) => expect(() => readCommandLine([], { [name]: '8080' })).toThrow(`Unknown variable ${name}.`),
  );

  it.each(['GITLAB_API_URL', 'GITLAB_HOST'])('%s does not leave the instance at its default', (name) => {
    expect(() => readCommandLine([], { [name]: gitlab.url })).toThrow('Did you mean GITLAB_URL?');
    expect(readCommandLine([`--gitlab-url=${gitlab.url}`], { [name]: 'other' }).config.gitlabUrl).toBe(gitlab.url);
  });

  it('of Kubernetes, GitLab CI or another server passes', () => {
    const environment = {
      GITLAB_MCP_PORT: 'tcp://127.0.0.1:80',
      GITLAB_MCP_PORT_80_TCP_PROTO: 'tcp',
      GITLAB_MCP_SERVICE_PORT_HTTP: '80',
      GITLAB_MCP_REDIS_SERVICE_HOST: '127.0.0.1',
      GITLAB_CI: 'true',
      GITLAB_USER_ID: '1',
      GITHUB_READ_ONLY: '1',
      MCP_TIMEOUT: '1',
      GITLAB_READ_ONLY_MODE: 'true',
      GITLAB_MCP_READ_ONLY: 'true',
    };
    expect(readCommandLine([], environment).written).toEqual({ readOnly: 'true' });
  });

  it('for HTTP wins over a transport in the env file', () => {
    writeFileSync(file, 'GITLAB_MCP_TRANSPORT=stdio');
    expect(readCommandLine([`--env-file=${file}`], { GITLAB_MCP_HTTP: 'true' }).config.transport).toBe('http');
  });
});

describe('a flag', () => {
  it.each([
    ['--allowed-projects', 'allowedProjects', ['a/b', 'c']],
    ['--trusted-origins', 'trustedOrigins', ['http://localhost:1', 'http://localhost:2']],
    ['--exclude-tools', 'excludeTools', ['issue.*', 'gitlab_wiki']],
  ])('%s adds up when it is repeated', (flag, name, values) => {
    const args = values.map((value) => `${flag}=${value}`);
    expect(readCommandLine(args, {}).config[name]).toEqual(values);
  });

  it.each([
    [['--env-file='], '--env-file needs a value'],
    [['--allowed-projects', ''], '--allowed-projects needs a value'],
    [['--exclude-tools='], '--exclude-tools needs a value'],
    [['--env-file=a', '--env-file=b'], '--env-file is given twice'],
    [['--read-only', '--read-only=false'], '--read-only is given twice'],
    [['--http', '--transport=stdio'], '--http and --transport contradict each other'],
    [['--exclude-tools=issue.delete;project.delete'], 'separated by commas'],
    [['--exclude-tools=["issue.delete","project.delete"]'], 'separated by commas'],
  ])('is refused in %j', (args, message) => {
    expect(() => readCommandLine(args, {})).toThrow(message);
  });
});

it.each([
  ['excludeTools', new Set(['issue.delete'])],
  ['excludeTools', Promise.resolve(['issue.delete'])],
  ['excludeTools', ['issue.delete,project.delete']],
  ['excludeTools', [undefined]],
  ['allowedProjects', ['']],
  ['allowedProjects', [undefined]],
  ['allowedProjects', ' '],
  ['defaultProject', { id: 1 }],
])("the module's option %s is refused as %p", (name, value) => {
  expect(() => GitLabMcpModule.forRoot({ gitlabUrl: gitlab.url, [name]: value })).toThrow(`${name} must be`);
});

describe('the module refuses', () => {
  const start = async (module) => (await Test.createTestingModule({ imports: [module] }).compile()).init();
  class Options {
    gitlabUrl = gitlab.url;
    get readOnly() {
      return true;
    }
  }

  it('an option beside the factory', () => {
    const options = { readOnly: true, useFactory: () => ({ gitlabUrl: gitlab.url }) };
    expect(() => GitLabMcpModule.forRootAsync(options)).toThrow('readOnly has no effect beside the factory');
  });

  it.each([
    [undefined, 'Does the factory return them?'],
    [{ gitlabUrl: 'http://127.0.0.1:9', path: 'mcp' }, 'path goes beside the factory'],
  ])('a factory that returns %j', (options, message) =>
    expect(start(GitLabMcpModule.forRootAsync({ useFactory: () => options }))).rejects.toThrow(message),
  );

  it('an option that is a getter', async () => {
    expect(() => GitLabMcpModule.forRoot(new Options())).toThrow('readOnly is a getter');
    const module = GitLabMcpModule.forRootAsync({ useFactory: () => new Options() });
    await expect(start(module)).rejects.toThrow('readOnly is a getter');
  });

  it('to exclude an alias, which would leave its effect on', async () => {
    const module = GitLabMcpModule.forRoot({ gitlabUrl: gitlab.url, excludeTools: ['issue.close'] });
    await expect(start(module)).rejects.toThrow('issue.close is one way to call issue.update');
  });
});
