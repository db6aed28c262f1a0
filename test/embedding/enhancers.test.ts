// A team's guards, pipes, interceptors and filters, written for routes, on its actions.
import { AsyncLocalStorage } from 'node:async_hooks';
import { EventEmitter, once } from 'node:events';
import {
  BadGatewayException,
  Body,
  Catch,
  ClassSerializerInterceptor,
  ConflictException,
  Controller,
  createParamDecorator,
  Get,
  Headers,
  Inject,
  Injectable,
  NotFoundException,
  ParseUUIDPipe,
  Query,
  Req,
  Scope,
  UnauthorizedException,
  UseFilters,
  UseGuards,
  UseInterceptors,
  UsePipes,
  ValidationPipe,
} from '@nestjs/common';
import { APP_FILTER, APP_GUARD, APP_INTERCEPTOR, BaseExceptionFilter, Reflector, REQUEST } from '@nestjs/core';
import { DocumentBuilder, SwaggerModule } from '@nestjs/swagger';
import { Test } from '@nestjs/testing';
import { Exclude, Transform } from 'class-transformer';
import { IsString } from 'class-validator';
import { ActionError, GitLabMcpModule, invocationOf, Log, McpAction, McpWizard } from 'nestjs-gitlab-mcp';
import { callAction } from 'nestjs-gitlab-mcp/testing';
import { catchError, finalize, fromEvent, map, Observable, of, takeUntil, tap, throwError } from 'rxjs';
import { round } from '../support/by-hand.js';
import { execute, send } from '../support/wire.js';
import { ADAPTERS } from './host.js';

const events = new EventEmitter();
const seen: string[] = [];
const logged = [];
beforeEach(() => void (seen.length = logged.length = 0));

const Roles = Reflector.createDecorator<string[]>();
const CurrentUser = createParamDecorator((field: string, context) => context.switchToHttp().getRequest().user[field]);

@Injectable()
class SignIn {
  canActivate(context) {
    const request = context.switchToHttp().getRequest();
    const role = request.headers.authorization?.replace('Bearer ', '');
    if (!role) throw new UnauthorizedException();
    request.user = { role };
    // As a throttler does.
    context.switchToHttp().getResponse().header('x-role', role);
    return true;
  }
}

@Injectable()
class RolesGuard {
  constructor(private readonly reflector: Reflector) {}

  canActivate(context) {
    const roles = this.reflector.getAllAndOverride(Roles, [context.getHandler(), context.getClass()]);
    return !roles || roles.includes(context.switchToHttp().getRequest().user.role);
  }
}

@Injectable()
class Recording {
  intercept(context, next) {
    const name = invocationOf(context)?.action.id ?? 'route';
    return next.handle().pipe(finalize(() => events.emit('intercepted', name)));
  }
}

/** Fails a route when told to, as a timeout does. */
const impatient = {
  intercept: (context, next) =>
    invocationOf(context)
      ? next.handle()
      : next.handle().pipe(
          takeUntil(fromEvent(events, 'give up')),
          tap({
            complete() {
              if (context.switchToHttp().getRequest().headers['x-impatient']) throw new BadGatewayException();
            },
          }),
        ),
};

@Catch()
class Everything extends BaseExceptionFilter {
  catch(error, host) {
    seen.push(`filtered ${error.message}`);
    super.catch(error, host);
  }
}

class NoSuchRow extends Error {}

@Catch(NoSuchRow)
class Rows {
  catch(error, host) {
    host.switchToHttp().getResponse().status(404).send({ code: 'NO_ROW', table: error.message });
  }
}

const mark = (name: string) => ({
  canActivate: () => (seen.push(`guard ${name}`), of(true)),
  intercept: (_context, next) => (seen.push(`interceptor ${name}`), next.handle()),
  transform: (value, { type, metatype }) => (seen.push(`pipe ${name} ${type} ${metatype?.name}`), value),
});

const tenant = new AsyncLocalStorage<string>();

class Account {
  name = 'ann';
  @Exclude() passwordHash = 'hash';
}

class Named {
  @Transform(({ value }) => value.toUpperCase()) @IsString() name: string;
}

@Injectable()
class Accounts {
  @Roles(['admin'])
  @McpAction({ id: 'account.drop', kind: 'destructive', description: 'Drops it.' })
  drop() {
    seen.push('dropped');
  }

  @McpAction({ id: 'account.list', kind: 'read', description: 'Lists them.' })
  list() {
    return [new Account()];
  }

  @McpAction({ id: 'account.tidy', kind: 'write', description: 'Drops it as a step.', uses: ['account.drop'] })
  tidy(_input, call) {
    return call.invoke('account.drop', {});
  }

  @McpAction({ id: 'account.count', kind: 'read', description: 'Counts up.' })
  count() {
    return of({ count: 1 }, { count: 2 });
  }

  @McpAction({ id: 'account.watch', kind: 'read', description: 'Never ends.' })
  watch(_input, call) {
    return new Observable(() => {
      call.progress.report({ progress: 1 });
      return () => events.emit('unsubscribed');
    });
  }

  @McpAction({ id: 'account.slow', kind: 'read', description: 'Ends when told to.' })
  async slow(_input, call) {
    const go = once(events, 'go');
    call.progress.report({ progress: 1 });
    await go;
    return { done: true };
  }

  @UseFilters(Rows)
  @McpAction({ id: 'account.fail', kind: 'read', description: 'Fails.', input: Named })
  fail({ name }) {
    if (name === 'row') throw new NoSuchRow('accounts');
    if (name === 'http') throw new ConflictException('Taken.');
    throw name === 'own' ? new ActionError('failed', 'Try again at noon.') : new Error('postgres://me:hunter2@db');
  }

  @UsePipes(new ValidationPipe({ transform: true }))
  @McpAction({ id: 'account.greet', kind: 'read', description: 'Greets.', input: Named })
  greet(@CurrentUser('role') role, input, call, @Headers('Authorization') header) {
    return { role, name: input.name, isNamed: input instanceof Named, hasCall: 'progress' in call, header };
  }

  @McpAction({ id: 'account.open', kind: 'read', description: 'Opens one.', input: Named })
  open(@Body('name', ParseUUIDPipe) id: string, call) {
    return { id, hasCall: 'progress' in call };
  }

  @UseInterceptors({ intercept: (_context, next) => tenant.run('acme', () => next.handle()) })
  @McpAction({ id: 'account.tenant', kind: 'read', description: 'Names the tenant.' })
  tenant() {
    return { tenant: tenant.getStore() };
  }

  @UseGuards({ canActivate: (context) => context.switchToHttp().getRequest().body.name !== 'root' })
  @UseInterceptors({
    intercept(context, next) {
      const request = context.switchToHttp().getRequest();
      request.body = { name: request.body.name.replace(/<.*>/, '') };
      return next.handle();
    },
  })
  @McpAction({ id: 'account.show', kind: 'read', description: 'Shows one.', input: Named })
  show({ name }, @Req() request) {
    return { name, inBody: request.body.name, role: request.user.role };
  }

  @McpAction({ id: 'account.create', kind: 'write', description: 'Creates one.', input: Named })
  create({ name }) {
    return { name };
  }

  @Roles(['admin'])
  @UseInterceptors({
    intercept: (_context, next) =>
      next.handle().pipe(
        map((data: object) => (seen.push('result'), { ...data, stamped: true })),
        catchError(() => throwError(() => new NotFoundException())),
      ),
  })
  @McpWizard()
  wizard() {
    return {
      id: 'interactive.account',
      description: 'Asks, then creates one.',
      phases: [{ message: 'Naming', fields: { name: { type: 'string', description: 'Name?', required: true } } }],
      summary: () => 'Create it?',
      creates: 'account.create',
      messages: { confirming: 'Confirming', creating: 'Creating', created: 'Created' },
    };
  }
}

@UseGuards(mark('class'))
@UseInterceptors(mark('class'))
@UsePipes(mark('class'))
@Roles(['admin'])
@Controller('reports')
class Reports {
  @Get() list() {}

  @UseGuards(mark('method'))
  @UseInterceptors(mark('method'))
  @UsePipes(mark('method'))
  @McpAction({ id: 'report.run', kind: 'read', description: 'Runs one.', input: Named })
  run() {
    seen.push('method');
  }
}

describe.each(Object.keys(ADAPTERS))('on %s', (platform) => {
  let app, url;
  beforeAll(async () => {
    const log = { provide: Log, useValue: { write: (...line) => logged.push(line) } };
    const module = await Test.createTestingModule({
      imports: [GitLabMcpModule.forRoot({ gitlabUrl: 'http://127.0.0.1:9', providers: [log] })],
      controllers: [Reports],
      providers: [
        Accounts,
        { provide: APP_GUARD, useClass: SignIn },
        { provide: APP_GUARD, useClass: RolesGuard },
        { provide: APP_INTERCEPTOR, useValue: impatient },
        { provide: APP_INTERCEPTOR, useClass: Recording },
        { provide: APP_INTERCEPTOR, useClass: ClassSerializerInterceptor },
        { provide: APP_FILTER, useClass: Everything },
      ],
    }).compile();
    app = module.createNestApplication(ADAPTERS[platform](), { logger: false });
    await app.listen(0, '127.0.0.1');
    url = `${await app.getUrl()}/mcp`;
  });
  afterAll(() => app.close());

  const overHttp = async (role, id, params = {}) => {
    const [{ result }] = await (await send(url, role, execute(1, id, params))).ended;
    return { isError: result.isError === true, text: result.content[0].text, data: result.structuredContent };
  };
  const inTest = (role, id, params = {}) =>
    callAction(app, id, params, { request: { headers: { authorization: `Bearer ${role}` } } });

  describe.each([
    ['over HTTP', overHttp],
    ['in callAction', inTest],
  ])('%s', (_way, call) => {
    it.each(['account.drop', 'account.tidy', 'report.run', 'interactive.account'])(
      'a roles guard keeps a viewer from %s, before any question or confirmation',
      async (id) => {
        const { isError, text } = await call('viewer', id, id === 'report.run' ? { name: 'a' } : {});
        expect([isError, JSON.parse(text).message]).toEqual([true, 'Forbidden resource']);
        expect(seen).toEqual(['filtered Forbidden resource']);
      },
    );

    it("enhancers run in a route's order", async () => {
      expect((await call('admin', 'report.run', { name: 'a' })).isError).toBe(false);
      expect(seen).toEqual([
        ...['guard class', 'guard method', 'interceptor class', 'interceptor method'],
        ...['pipe class body Named', 'pipe method body Named', 'method'],
      ]);
    });

    it('the serializer hides excluded fields', async () => {
      expect((await call('viewer', 'account.list')).data).toEqual({ items: [{ name: 'ann' }] });
    });

    it('an Observable gives its last value', async () => {
      expect((await call('viewer', 'account.count')).data).toEqual({ count: 2 });
    });

    it('pipes and parameter decorators fill the arguments', async () => {
      expect((await call('viewer', 'account.greet', { name: 'bo' })).data).toEqual({
        ...{ role: 'viewer', name: 'BO', isNamed: true, hasCall: true, header: 'Bearer viewer' },
      });
      const id = '3f2b8c1e-9d4a-4c6b-8e7f-1a2b3c4d5e6f';
      expect((await call('viewer', 'account.open', { name: id })).data).toEqual({ id, hasCall: true });
      expect((await call('viewer', 'account.open', { name: 'x' })).text).toContain('uuid is expected');
    });

    it("the request's body is the input, for a guard to read and an interceptor to replace", async () => {
      expect((await call('viewer', 'account.show', { name: 'root' })).text).toContain('Forbidden resource');
      const { data } = await call('viewer', 'account.show', { name: 'bo<b>' });
      expect(data).toEqual({ name: 'bo', inBody: 'bo', role: 'viewer' });
    });

    it("an interceptor's AsyncLocalStorage reaches the action", async () => {
      expect((await call('viewer', 'account.tenant')).data).toEqual({ tenant: 'acme' });
    });

    it.each([
      ['row', '{"code":"NO_ROW","table":"accounts"}', [], 0],
      ['http', '{"message":"Taken.","error":"Conflict","statusCode":409}', ['filtered Taken.'], 0],
      ['own', 'Try again at noon.', ['filtered Try again at noon.'], 0],
      ['crash', '{"statusCode":500,"message":"Internal server error"}', ['filtered postgres://me:hunter2@db'], 1],
    ])('the nearest filter sees and words the failure "%s"', async (name, text, filtered, errorsLogged) => {
      expect(await call('viewer', 'account.fail', { name })).toMatchObject({ isError: true, text });
      expect([seen, logged.filter(([level]) => level === 'error').length]).toEqual([filtered, errorsLogged]);
    });
  });

  it("records a guard's refusal in the audit log", async () => {
    await overHttp('viewer', 'account.drop');
    expect(logged).toEqual([
      ['info', 'audit', expect.objectContaining({ action: 'account.drop', outcome: 'refused' })],
    ]);
  });

  it('refuses a call with no request, without crashing the guard', async () => {
    expect((await callAction(app, 'account.list')).text).toContain('Unauthorized');
  });

  it("hides a wizard's rounds from its interceptors and filters", async () => {
    const next = (previous?, content?) => round({ url, token: 'admin' }, 'interactive.account', {}, previous, content);
    const result = await next(await next(await next(), { name: 'bo' }), { confirmed: true });
    expect([result.structuredContent, seen]).toEqual([{ name: 'bo', stamped: true }, ['result']]);
  });

  it('unsubscribes from an Observable on a cancel', async () => {
    const unsubscribed = once(events, 'unsubscribed');
    const reply = await send(url, 'viewer', execute(1, 'account.watch', {}, 'p'));
    await reply.next(({ method }) => method === 'notifications/progress');
    reply.disconnect();
    expect(await unsubscribed).toEqual([]);
    expect(seen).toEqual([]);
  });

  it('ends the interceptors of the action and of the route only when the call ends', async () => {
    const ended = [];
    const listener = (name) => ended.push(name);
    const reply = await send(url, 'viewer', execute(1, 'account.slow', {}, 'p'));
    await reply.next(({ method }) => method === 'notifications/progress');
    events.on('intercepted', listener).emit('go');
    while (ended.length < 2) await once(events, 'intercepted');
    events.off('intercepted', listener);
    expect(ended).toEqual(['account.slow', 'route']);
  });

  it('keeps the stream when an interceptor of the route gives up on it', async () => {
    const reply = await send(url, 'viewer', execute(1, 'account.slow', {}, 'p'), { 'x-impatient': 'yes' });
    await reply.next(({ method }) => method === 'notifications/progress');
    events.emit('give up');
    await new Promise(setImmediate);
    events.emit('go');
    expect([(await reply.ended).at(-1).result.structuredContent, seen]).toEqual([{ done: true }, []]);
  });

  it('leaves the MCP route out of Swagger', () => {
    expect(Object.keys(SwaggerModule.createDocument(app, new DocumentBuilder().build()).paths)).toEqual(['/reports']);
  });
});

describe('a guard runs however it is provided', () => {
  @Injectable({ scope: Scope.REQUEST })
  class Visit {
    guarded = false;
    constructor(@Inject(REQUEST) readonly request) {}
  }

  @Injectable()
  class OnlyAnn {
    constructor(private readonly visit: Visit) {}
    canActivate = () => (this.visit.guarded = this.visit.request.user === 'ann');
  }

  class Never {
    canActivate = () => false;
  }

  @Injectable()
  class Open {
    constructor(private readonly visit: Visit) {}

    @McpAction({ id: 'a.b', kind: 'read', description: '' })
    run() {
      return { guarded: this.visit.guarded };
    }
  }

  class Closed {
    @UseGuards(Never) @McpAction({ id: 'a.b', kind: 'read', description: '' }) run() {}
  }

  const builder = (providers) =>
    Test.createTestingModule({ imports: [GitLabMcpModule.forRoot({ gitlabUrl: false })], providers });
  const texts = async (module) => {
    const app = await (await module.compile()).init();
    const results = await Promise.all(['ann', 'bob'].map((user) => callAction(app, 'a.b', {}, { request: { user } })));
    await app.close();
    return results.map(({ text }) => text);
  };

  it("request-scoped and global, sharing the action's instances", async () => {
    const guard = { provide: APP_GUARD, useClass: OnlyAnn, scope: Scope.REQUEST };
    expect(await texts(builder([Visit, Open, guard]))).toEqual(['guarded: true', 'Forbidden resource']);
  });

  it.each([
    ['a class', Closed],
    ['another token', { provide: 'other', useClass: Closed }],
    ['a factory', { provide: 'other', useFactory: () => new Closed() }],
  ])('on a provider made by %s', async (_how, provider) => {
    expect(await texts(builder([provider]))).toEqual(['Forbidden resource', 'Forbidden resource']);
  });

  class ForAnn {
    @UseGuards(OnlyAnn) @McpAction({ id: 'a.b', kind: 'read', description: '' }) run() {}
  }

  it.each([
    ['once', { provide: 'other', useFactory: () => new ForAnn() }],
    ['for each request', { provide: ForAnn, inject: [REQUEST], useFactory: () => new ForAnn() }],
  ])('request-scoped, on a provider that a factory makes %s', async (_how, provider) => {
    expect(await texts(builder([Visit, provider]))).toEqual(['status: success', 'Forbidden resource']);
  });

  it('unless a test overrides it', async () => {
    const module = builder([Closed])
      .overrideGuard(Never)
      .useValue({ canActivate: () => true });
    expect(await texts(module)).toEqual(['status: success', 'status: success']);
  });

  it('and a parameter that no call can fill stops the application at start', async () => {
    class Searching {
      @McpAction({ id: 'a.b', kind: 'read', description: '' }) run(@Query() query) {
        return query;
      }
    }
    await expect(texts(builder([Searching]))).rejects.toThrow('Parameter 1 of Searching.run has a decorator');
  });
});
