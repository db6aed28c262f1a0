import { NestFactory } from '@nestjs/core';
import { GitLabMcpModule } from 'nestjs-gitlab-mcp';
import { ADAPTERS } from '../embedding/host.js';
import { useGitLab, useServer } from '../support/server.js';

const gitlab = useGitLab();

describe('the executable', () => {
  const server = useServer(gitlab, { transport: 'http', args: ['--public-url=https://mcp.example.com/mcp'] });

  it('serves a card to anyone, which agrees with the live server and does not name GitLab', async () => {
    const reply = await fetch(`${server.url}/server-card`, { headers: { origin: 'https://elsewhere.example' } });
    expect(Object.fromEntries(reply.headers)).toMatchObject({
      'content-type': 'application/mcp-server-card+json',
      'access-control-allow-origin': '*',
      'access-control-expose-headers': 'ETag',
    });
    const { name, version } = server.client.getServerVersion();
    expect(await reply.json()).toEqual({
      $schema: 'https://static.modelcontextprotocol.io/schemas/v1/server-card.schema.json',
      name: `com.example.mcp/${name}`,
      version,
      description: expect.stringMatching(/^[^/]{1,100}$/),
      remotes: [
        {
          type: 'streamable-http',
          url: 'https://mcp.example.com/mcp',
          supportedProtocolVersions: expect.arrayContaining(['2026-07-28', '2025-11-25']),
          headers: [expect.objectContaining({ name: 'Authorization', value: 'Bearer {token}' })],
        },
      ],
    });
    const again = await fetch(reply.url, { headers: { 'if-none-match': reply.headers.get('etag') } });
    const preflight = await fetch(reply.url, { method: 'OPTIONS' });
    expect([again.status, preflight.status]).toEqual([304, 204]);
    expect(preflight.headers.get('access-control-allow-headers')).toContain('If-None-Match');
  });
});

it.each(Object.keys(ADAPTERS))("on %s, the card is below the mount's path", async (adapter) => {
  const module = GitLabMcpModule.forRoot({ gitlabUrl: gitlab.url, path: 'tools/mcp', serverName: 'Our GitLab' });
  const app = await NestFactory.create(module, ADAPTERS[adapter](), { logger: false, forceCloseConnections: true });
  await app.setGlobalPrefix('api').listen(0, '127.0.0.1');
  const card = await (await fetch(`${await app.getUrl()}/api/tools/mcp/server-card`)).json();
  await app.close();
  expect(card).toMatchObject({ name: 'localhost/Our-GitLab' });
  expect(card).not.toHaveProperty('remotes');
});
