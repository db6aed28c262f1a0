import { DAY_MS, MINUTE_MS } from '../../../core/common/time.js';

/** How long each thing is kept, in milliseconds. */
export const TTL_MS = {
  /** From the client's request to the end of its sign-in. */
  interaction: 30 * MINUTE_MS,
  /** From the approval on our page to GitLab's answer. */
  approval: 10 * MINUTE_MS,
  code: MINUTE_MS,
  /** A grant whose code the client has yet to spend. */
  newGrant: 10 * MINUTE_MS,
  accessToken: 60 * MINUTE_MS,
  /** A grant since its last refresh, and so a refresh token. */
  idleGrant: 30 * DAY_MS,
  grant: 365 * DAY_MS,
  /** A refresh token that comes again this soon gets the same answer. */
  repeatedRefresh: 30_000,
  /** One that comes again within this time ends its grant. Later it is merely unknown. */
  spentToken: 7 * DAY_MS,
  /** The longest that a client's signed proof may be good for: an hour, on a clock that is a little ahead. */
  clientAssertion: 65 * MINUTE_MS,
  /** A registration that nobody has signed in with. */
  newClient: DAY_MS,
  idleClient: 365 * DAY_MS,
} as const;
