// The application's other guards, pipes, interceptors and filters.
import {
  type ArgumentsHost,
  type CallHandler,
  type CanActivate,
  Catch,
  type ExceptionFilter,
  type ExecutionContext,
  ForbiddenException,
  Injectable,
  type NestInterceptor,
  type PipeTransform,
} from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { Observable } from 'rxjs';
import { finalize, map } from 'rxjs/operators';

export class OutOfStock extends Error {}

@Catch(OutOfStock)
export class OutOfStockFilter implements ExceptionFilter {
  constructor(private readonly host: HttpAdapterHost) {}

  catch(error: OutOfStock, host: ArgumentsHost): void {
    this.host.httpAdapter.reply(host.switchToHttp().getResponse(), { code: 'out_of_stock', sku: error.message }, 409);
  }
}

@Catch(OutOfStock)
export class BackorderFilter implements ExceptionFilter {
  catch(_error: OutOfStock, host: ArgumentsHost): void {
    host.switchToHttp().getResponse().status(409).json({ code: 'backordered' });
  }
}

@Injectable()
export class TimingInterceptor implements NestInterceptor {
  readonly timings: Promise<number>[] = [];

  intercept(_context: ExecutionContext, next: CallHandler): Observable<unknown> {
    const start = performance.now();
    let done: (ms: number) => void;
    this.timings.push(new Promise((resolve) => (done = resolve)));
    return next.handle().pipe(finalize(() => done(performance.now() - start)));
  }
}

export class FrozenGuard implements CanActivate {
  canActivate(): boolean {
    throw new ForbiddenException('The shop is frozen.');
  }
}

export class UpperSkuPipe implements PipeTransform {
  transform(value: { sku: string }): object {
    return { ...value, sku: value.sku.toUpperCase() };
  }
}

export class SignedInterceptor implements NestInterceptor {
  intercept(context: ExecutionContext, next: CallHandler): Observable<unknown> {
    return next.handle().pipe(map((value) => ({ ...value, by: context.switchToHttp().getRequest().user.sub })));
  }
}
