import { type ArgumentsHost, Catch, type ExceptionFilter } from '@nestjs/common';
import { BaseExceptionFilter, HttpAdapterHost } from '@nestjs/core';
import { Enhancers } from '../../host/enhancers.js';
import { type FrameworkReply, isTakenOver } from './framework.js';

/**
 * Leaves each exception on the MCP route to the application's filters, until the endpoint has the response. After
 * that, as when a global timeout gives up on a long call, a filter's reply would break into the stream.
 */
@Catch()
export class RouteFilter implements ExceptionFilter {
  constructor(
    private readonly enhancers: Enhancers,
    private readonly adapterHost: HttpAdapterHost,
  ) {}

  async catch(exception: unknown, host: ArgumentsHost): Promise<void> {
    const http = host.switchToHttp();
    if (isTakenOver(http.getResponse<FrameworkReply>())) return;
    const standard = new BaseExceptionFilter(this.adapterHost.httpAdapter);
    try {
      const filter = (await this.enhancers.filterFor(exception, http.getRequest<object>())) ?? standard;
      await filter.catch(exception, host);
    } catch (thrown) {
      standard.catch(thrown, host);
    }
  }
}
