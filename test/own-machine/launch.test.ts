import { hash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';

it('a launch with a token loads nothing for logins, token commands or proxies', () => {
  // The build saves bytecode for just the chunks that a launch and a first call load.
  const cached = readdirSync('dist/cache').join();
  const chunks = readdirSync('dist/chunks').filter((name) => name.endsWith('.js'));
  const sourcesOf = (names: string[]) =>
    names.flatMap((name) => JSON.parse(readFileSync(`dist/chunks/${name}.map`, 'utf8')).sources).join('\n');
  const loaded = sourcesOf(
    chunks.filter((name) => cached.includes(hash('sha256', readFileSync(`dist/chunks/${name}`)))),
  );
  const all = sourcesOf(chunks);
  expect(loaded).toContain('http-gitlab');
  for (const part of [
    'adapters/login/',
    'cli/login',
    'proper-lockfile',
    'openid-client',
    'string-argv',
    'socks',
    'server-card',
  ])
    expect([part, all.includes(part), loaded.includes(part)]).toEqual([part, true, false]);
});
