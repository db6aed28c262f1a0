// The module as a team's own server, configured and tested in Nest's usual ways.
import { Inject, Injectable, Module } from '@nestjs/common';
import { ApiProperty } from '@nestjs/swagger';
import { Test } from '@nestjs/testing';
import { Type } from 'class-transformer';
import { ArrayMaxSize, IsString, IsUUID, Matches, MaxLength, ValidateNested } from 'class-validator';
import { Clock, Cluster, Files, GitLab, GitLabMcpModule, Log, McpAction, path, Store } from 'nestjs-gitlab-mcp';
import { callAction } from 'nestjs-gitlab-mcp/testing';
import { Authenticator } from '../../src/adapters/auth/authenticator.js';
import { Policy } from '../../src/core/policy/policy.js';
import { useGitLab } from '../support/server.js';
import { initialize, modern, rpc, send } from '../support/wire.js';

const gitlab = useGitLab();

class Line {
  @ApiProperty({ description: 'Stock keeping unit', example: 'AB-1' }) @Matches(/^[A-Z]{2}-\d+$/) sku: string;
}

class Order {
  @IsUUID() project_id: string;
  @ApiProperty({ description: 'For the label', minLength: 2 }) @IsString() @MaxLength(20) note: string;
  @ArrayMaxSize(9) @ValidateNested({ each: true }) @Type(() => Line) lines: Line[];
}

@Injectable()
class Orders {
  @McpAction({ id: 'order.place', kind: 'write', description: 'Place an order.', input: Order })
  place({ lines }: Order, call) {
    return { caller: call.caller.id, areLines: lines.every((line) => line instanceof Line) };
  }

  @McpAction({ id: 'order.sync', kind: 'read', description: 'Count the branches.', uses: ['branch.list'] })
  async sync(_input, call) {
    return { count: (await call.invoke('branch.list', { project_id: 1 })).branches.length };
  }
}

@Injectable()
class Shop {
  @McpAction({ id: 'order.place', kind: 'write', description: 'Place an order.', input: Order })
  place(input, call) {
    return new Orders().place(input, call);
  }

  @McpAction({ id: 'order.owner', kind: 'read', description: 'Asks GitLab.' })
  owner(_input, call) {
    return call.gitlab.get(path`/user`);
  }
}

const ORDER = { project_id: '3f2b8c1e-9d4a-4c6b-8e7f-1a2b3c4d5e6f', note: 'Gift', lines: [{ sku: 'AB-1' }] };

const apps = [];
afterEach(() => Promise.all(apps.splice(0).map((app) => app.close())));

async function serve(options, providers, token?: string) {
  const imports = [GitLabMcpModule.forRoot({ logLevel: 'error', ...options })];
  const app = (await Test.createTestingModule({ imports, providers }).compile()).createNestApplication();
  apps.push(app);
  await app.listen(0, '127.0.0.1');
  const ask = async (message, headers?) =>
    (await (await send(`${await app.getUrl()}/mcp`, token, message, headers)).ended)[0];
  return {
    app,
    ask,
    tools: async () => (await ask(rpc(1, 'tools/list'))).result.tools,
    call: async (name, args) => (await ask(rpc(1, 'tools/call', { name, arguments: args }))).result,
  };
}

describe('with no GitLab', () => {
  const own = { gitlabUrl: false, serverName: 'shop', instructions: 'Orders only.', toolPrefix: 'shop' };

  it('has its own name, instructions and tools, wants no token, and never says GitLab', async () => {
    const { ask, tools, call } = await serve(own, [Shop]);
    expect((await ask(initialize())).result).toMatchObject({
      serverInfo: { name: 'shop' },
      instructions: 'Orders only.',
    });
    expect((await ask(...modern(rpc(1, 'server/discover')))).result.instructions).toBe('Orders only.');
    expect((await tools()).map(({ name }) => name)).toEqual([
      'shop_find_action',
      'shop_read_action',
      'shop_execute_action',
    ]);

    const found = await call('shop_find_action', { query: 'place an order' });
    const placed = await call('shop_execute_action', { action: 'shop_order_place', params: ORDER });
    const unknown = await call('shop_execute_action', { action: 'branch.list', params: {} });
    expect(found.content[0].text).toContain('note* (For the label; minLength 2; maxLength 20)');
    expect(placed.structuredContent).toEqual({ caller: 'anonymous', areLines: true });
    expect(unknown.content[0].text).toBe('Unknown action "branch.list". Search for it with shop_find_action.');
    found.structuredContent.results.splice(1);
    expect(JSON.stringify([await tools(), found.structuredContent])).not.toMatch(/gitlab/i);
  });

  it("puts what a DTO's decorators say in the schema, and checks it", async () => {
    const { tools, call } = await serve({ ...own, toolSurface: 'individual' }, [Shop]);
    const sku = { type: 'string', description: 'Stock keeping unit (such as "AB-1")', pattern: '^[A-Z]{2}-\\d+$' };
    expect((await tools()).find(({ name }) => name === 'shop_order_place').inputSchema.properties).toEqual({
      project_id: { type: 'string', format: 'uuid' },
      note: { type: 'string', description: 'For the label', minLength: 2, maxLength: 20 },
      lines: { type: 'array', maxItems: 9, items: { type: 'object', properties: { sku }, required: ['sku'] } },
    });
    const refused = await call('shop_order_place', { ...ORDER, lines: [{ sku: 'nope' }] });
    expect(refused.content[0].text).toMatch(/^lines\[0\].sku must match/);
  });

  it('takes a credential without a token, and logs an action that calls GitLab', async () => {
    const logged = [];
    const providers = [{ provide: Log, useValue: { write: (...line) => logged.push(line) } }];
    const { call } = await serve({ ...own, toolSurface: 'meta', credential: () => ({ id: 7 }), providers }, [Shop]);
    expect((await call('shop_order', { action: 'place', params: ORDER })).structuredContent.caller).toBe('host:7');
    expect((await call('shop_order', { action: 'owner' })).isError).toBe(true);
    expect(logged.at(-1)[2].error).toContain('gitlabUrl: false');
  });

  it('refuses an option that needs one', () => {
    expect(() => GitLabMcpModule.forRoot({ gitlabUrl: false, allowedProjects: ['team'] })).toThrow(/allowedProjects/);
  });
});

describe('with a list of actions', () => {
  const listing = (options) =>
    serve(
      { gitlabUrl: gitlab.url, actions: ['order.sync', 'release'], toolPrefix: 'acme', ...options },
      [Orders],
      gitlab.token,
    );

  it('offers, finds and runs only those, whose steps still run', async () => {
    const { call } = await listing({});
    const run = (action) => call('acme_execute_action', { action, params: {} });
    expect((await run('order.sync')).structuredContent).toMatchObject({ count: 20 });
    for (const id of ['branch.list', 'order.place', 'issue.close', 'acme_branch_list'])
      expect((await run(id)).content[0].text).toMatch(/^Unknown action/);
    const { results } = (await call('acme_find_action', { query: 'list branches', limit: 50 })).structuredContent;
    expect(new Set(results.map(({ domain }) => domain))).toEqual(new Set(['release', 'order']));
  });

  it.each(['gitlab_release', 'acme_release'])('keeps the exclusion %s in force under the prefix', async (name) => {
    const { tools } = await listing({ toolSurface: 'individual', excludeTools: [name] });
    expect((await tools()).map(({ name }) => name)).toEqual(['acme_order_sync']);
  });

  it('offers nothing for an empty list, and stops at a misspelt name', async () => {
    expect(await (await listing({ toolSurface: 'meta', actions: [] })).tools()).toEqual([]);
    await expect(listing({ actions: ['relase'] })).rejects.toThrow('Did you mean "release"?');
    apps.pop();
  });
});

describe('forRootAsync', () => {
  @Injectable()
  class Settings {
    createGitLabMcpOptions() {
      return { gitlabUrl: gitlab.url, readOnly: true };
    }
  }
  @Module({ providers: [Settings], exports: [Settings] })
  class SettingsModule {}

  it.each([{ useClass: Settings }, { imports: [SettingsModule], useExisting: Settings }])('takes %p', async (how) => {
    const app = await Test.createTestingModule({ imports: [GitLabMcpModule.forRootAsync(how)] }).compile();
    expect((await callAction(app, 'tag.delete', { project_id: 1, tag_name: 'a' })).text).toContain('read-only');
  });

  it("lets a port's replacement inject from imports, from other providers and from the ports before it", async () => {
    @Injectable()
    class Canned {
      constructor(
        private readonly settings: Settings,
        private readonly clock: Clock,
        @Inject('name') private readonly name: string,
      ) {}
      request = async () => ({ status: 200, headers: {}, body: { name: this.name, id: this.clock.now() } });
    }
    const providers = [
      { provide: GitLab, useClass: Canned },
      { provide: 'name', useValue: 'canned' },
      { provide: Clock, useValue: { now: () => 7, after: () => () => {} } },
    ];
    const module = GitLabMcpModule.forRootAsync({ imports: [SettingsModule], useExisting: Settings, providers });
    const app = await Test.createTestingModule({ imports: [module] }).compile();
    expect((await callAction(app, 'project.get', { project_id: 1 })).data).toEqual({ id: 7, name: 'canned' });
  });
});

it.each([Clock, Log, GitLab, Files, Store, Cluster, Authenticator, Policy])(
  'overrideProvider reaches %p',
  async (token: any) => {
    const replacement = { now: Date.now, onBroadcast() {} };
    @Injectable()
    class Consumer {
      constructor(@Inject(token) readonly injected) {}
    }
    const imports = [GitLabMcpModule.forRoot({ gitlabUrl: gitlab.url })];
    const builder = Test.createTestingModule({ imports, providers: [Consumer] }).overrideProvider(token);
    expect((await builder.useValue(replacement).compile()).get(Consumer).injected).toBe(replacement);
  },
);
