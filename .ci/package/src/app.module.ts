import { ClassSerializerInterceptor, Module, ValidationPipe } from '@nestjs/common';
import { APP_FILTER, APP_GUARD, APP_INTERCEPTOR, APP_PIPE } from '@nestjs/core';
import { JwtModule } from '@nestjs/jwt';
import { GitLabMcpModule } from 'nestjs-gitlab-mcp';
import { LoggerModule } from 'nestjs-pino';
import { AppController } from './app.controller';
import { AppService } from './app.service';
import { JwtGuard, RolesGuard, type User } from './auth';
import { OutOfStockFilter, TimingInterceptor } from './enhancers';
import { AdminActions, OnlyAdminsFileIssues, ShopActions } from './shop.actions';
import { veto } from './veto.hook';

/** What pino wrote. */
export const logLines: any[] = [];

@Module({
  imports: [
    LoggerModule.forRoot({ pinoHttp: [{}, { write: (line: string) => logLines.push(JSON.parse(line)) }] }),
    JwtModule.register({ secret: 'only for this check' }),
    GitLabMcpModule.forRootAsync({
      useFactory: () => ({
        gitlabUrl: process.env.GITLAB_URL!,
        credential: ({ user }: { user: User }) => ({ id: user.sub, token: process.env.GITLAB_TOKEN! }),
        allowedUploadDirs: [process.cwd()],
        rateLimitRps: 0,
        hooks: [veto],
      }),
    }),
  ],
  controllers: [AppController],
  providers: [
    AppService,
    ShopActions,
    AdminActions,
    OnlyAdminsFileIssues,
    TimingInterceptor,
    { provide: APP_GUARD, useClass: JwtGuard },
    { provide: APP_GUARD, useClass: RolesGuard },
    { provide: APP_PIPE, useValue: new ValidationPipe({ whitelist: true, transform: true }) },
    { provide: APP_INTERCEPTOR, useExisting: TimingInterceptor },
    { provide: APP_INTERCEPTOR, useClass: ClassSerializerInterceptor },
    { provide: APP_FILTER, useClass: OutOfStockFilter },
  ],
})
export class AppModule {}
