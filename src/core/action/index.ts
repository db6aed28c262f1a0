// All that an action's author needs. Actions and workflows import the core through this file alone.
export {
  type Action,
  type ActionInfo,
  defineAction,
  revealParam,
  type Route,
  underTopic,
  withoutTopic,
} from './action.js';
export type { Call, CheckedCall, StepOptions } from './call.js';
export type { InputOf, NameContext, Param, Params } from './input/param.js';
export { graphql, type GraphqlAction } from './graphql/graphql.js';
export { graphqlAll, graphqlGet, graphqlWrite, type MutationForm } from './graphql/operations.js';
export { fullPathOf, inNamespace, objectId, placeIdOf } from './graphql/names.js';
export * from './input/params.js';
export { checkSshHost } from './input/ssh-links.js';
export { checkoutProjectFor } from './input/checkout.js';
export { listParams, readList } from './lists/read-list.js';
export type { ListPage, PagePosition } from './lists/walk-pages.js';
export { queued } from './queued.js';
export { type Endpoint, requestFor, uploadRequestFor } from './request.js';
export { applyView, PAGING_PARAMS, rest, type RestAction } from './rest.js';
export type { StepFunction, StepFunctions } from './steps.js';
export { confirmAny, storedAt, unlessMissing } from './stored.js';
export { defineWizard, type WizardValues } from './wizard.js';
export { ahead } from '../common/ahead.js';
export { collect, findRow } from '../common/async-rows.js';
export { ActionError, GitLabError, hasStatus, MAY_HAVE_SUCCEEDED } from '../common/errors.js';
export { groupBy } from '../common/group-by.js';
export { isObject, type JsonObject, objectsIn, withoutNulls } from '../common/json.js';
export { cutAt, didYouMean, fenced, formatDuration, listed, quote, shorten, shortenWithMark } from '../common/text.js';
export { DAY_MS, HOUR_MS, MINUTE_MS } from '../common/time.js';
export { type GitLabApi, objectIn, rowsIn } from '../gitlab/api.js';
export { globalId } from '../gitlab/graphql/global-id.js';
export { graphqlReplyOf, queryFailure } from '../gitlab/graphql/reply.js';
export { EnumValue } from '../gitlab/graphql/request.js';
export { camelCase, under } from '../gitlab/graphql/selection.js';
export { pageTokenQuery, paginationOf } from '../gitlab/paging.js';
export { type ApiPath, decodedOnce, fillPath, path } from '../gitlab/path.js';
export { foreignSshAddressIn, parseWebUrl, webAddressIn } from '../gitlab/web-url.js';
export { disarm, refuseIfTooLong } from '../policy/quick-actions/disarm.js';
export type { Field } from '../ports/dialogue.js';
export type { Folder, Skipped, Source, Target } from '../ports/files.js';
export type { GitLabReply, GitLabRequest, Upload } from '../ports/gitlab.js';
export { ByteSeries } from '../progress/byte-series.js';
export { poll, type Poll } from '../progress/poll.js';
export { ROLES } from '../result/roles.js';
export { masked, REDACTED, SecretMask } from '../result/secret-mask.js';
export { fits, fitText, MAX_RESULT_BYTES, sizeOf } from '../result/size-cap.js';
export { estimateTokens } from '../result/tokens.js';
export { fields, fieldsParam, pickFields, type View } from '../result/view.js';
