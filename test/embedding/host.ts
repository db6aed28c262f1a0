// An application with all that commonly stands around a route.
import { EventEmitter, once } from 'node:events';
import {
  Body,
  Catch,
  Controller,
  ForbiddenException,
  Inject,
  Injectable,
  Module,
  Post,
  Scope,
  UnauthorizedException,
  ValidationPipe,
  VersioningType,
} from '@nestjs/common';
import { APP_FILTER, APP_GUARD, APP_INTERCEPTOR, HttpAdapterHost, NestFactory, REQUEST } from '@nestjs/core';
import { ExpressAdapter } from '@nestjs/platform-express';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import { IsString } from 'class-validator';
import compression from 'compression';
import { GitLabMcpModule, invocationOf, McpAction } from 'nestjs-gitlab-mcp';
import { map, timeout } from 'rxjs';

export const ADAPTERS = { express: () => new ExpressAdapter(), fastify: () => new FastifyAdapter() };

@Injectable()
class Company {
  readonly events = new EventEmitter();
  readonly tokens = {};
  readonly records = [];
  readonly filtered = [];
  hasShutDown = false;

  around({ action, call }, proceed) {
    if (action.id === 'tag.list' && call.request.user !== 'ann') throw new ForbiddenException('Tags are for Ann.');
    return proceed();
  }

  ended(record, request) {
    this.records.push({ ...record, user: request.user });
  }

  onApplicationShutdown() {
    this.hasShutDown = true;
  }
}

@Module({ providers: [Company], exports: [Company] })
class CompanyModule {}

@Injectable()
class SignIn {
  canActivate(context) {
    const request = context.switchToHttp().getRequest();
    request.user = request.headers['x-user'];
    if (!request.user) throw new UnauthorizedException();
    return true;
  }
}

@Catch()
class ErrorPage {
  constructor(
    private readonly host: HttpAdapterHost,
    private readonly company: Company,
  ) {}

  catch(error, context) {
    this.company.filtered.push(error);
    const status = error.getStatus?.() ?? error.statusCode ?? 500;
    this.host.httpAdapter.reply(context.switchToHttp().getResponse(), { page: status }, status);
  }
}

const envelope = {
  intercept: (context, next) =>
    next.handle().pipe(
      timeout(30_000),
      map((data) => (invocationOf(context) ? data : { data })),
    ),
};

@Injectable({ scope: Scope.REQUEST })
class CurrentUser {
  constructor(@Inject(REQUEST) readonly request) {}
}

class Text {
  @IsString() text: string;
}

/** Request-scoped only through what it injects. */
@Injectable()
class Actions {
  constructor(
    private readonly current: CurrentUser,
    private readonly company: Company,
  ) {}

  @McpAction({ id: 'host.whoami', kind: 'read', description: 'Reports a frame, and answers when told to.' })
  async whoami(_input, call) {
    const go = once(this.company.events, 'go', { signal: call.signal });
    call.signal.addEventListener('abort', () => this.company.events.emit('stopped'));
    call.progress.report({ progress: 1 });
    this.company.events.emit('started');
    await go;
    return { user: this.current.request.user };
  }

  @McpAction({ id: 'host.measure', kind: 'read', description: 'Counts characters.', input: Text })
  measure({ text }) {
    return { length: text.length };
  }
}

@Controller()
class OwnRoutes {
  @Post(['echo', 'other/mcp'])
  echo(@Body() body) {
    return body;
  }
}

export async function startHost(platform: string, options: object) {
  @Module({
    imports: [
      CompanyModule,
      GitLabMcpModule.forRootAsync({
        imports: [CompanyModule],
        inject: [Company],
        useFactory: async (company: Company): Promise<any> => ({
          credential: ({ user }) => company.tokens[user]?.(),
          hooks: [company],
          ...options,
        }),
      }),
    ],
    controllers: [OwnRoutes],
    providers: [
      CurrentUser,
      Actions,
      { provide: APP_GUARD, useClass: SignIn },
      { provide: APP_FILTER, useClass: ErrorPage },
      { provide: APP_INTERCEPTOR, useValue: envelope },
    ],
  })
  class Host {}

  const logged = [];
  const write = (...line) => void logged.push(line);
  const logger = { log: write, warn: write, error: write };
  const app = await NestFactory.create(Host, ADAPTERS[platform](), { logger, abortOnError: false });
  app.setGlobalPrefix('api').enableVersioning({ type: VersioningType.URI, defaultVersion: '1' });
  app.useGlobalPipes(new ValidationPipe({ whitelist: true, forbidNonWhitelisted: true }));
  app.enableCors({ origin: true, credentials: true, exposedHeaders: 'X-Own' });
  app.use(compression({ threshold: 0 }));
  await app.listen(0, '127.0.0.1');
  const origin = await app.getUrl();
  return { app, origin, url: `${origin}/api/mcp`, company: app.get(Company), logged };
}
