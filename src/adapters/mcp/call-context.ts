import type {
  Notification,
  Request,
  RequestOptions,
  ServerContext,
  StandardSchemaV1,
} from '@modelcontextprotocol/server';
import type { CancelSignal } from '../../core/common/cancellation.js';

type SdkRequest = ServerContext['mcpReq'];

/** The part of the SDK's context that we use, so that a call can have one without the SDK's dispatch. */
export interface CallContext {
  readonly mcpReq: Pick<SdkRequest, 'id' | '_meta' | 'envelope' | 'inputResponses' | 'requestState'> & {
    readonly signal: CancelSignal;
    notify(notification: Notification): Promise<void>;
    send<Result>(request: Request, result: StandardSchemaV1<unknown, Result>, options: RequestOptions): Promise<Result>;
  };
}
