const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;

/** How long each thing is kept, in milliseconds. */
export const LIFE = {
  /** From the client's request to the end of its sign-in. */
  interaction: 30 * MINUTE,
  /** From the approval on our page to GitLab's answer. */
  approval: 10 * MINUTE,
  code: MINUTE,
  /** A grant whose code the client has yet to spend. */
  newGrant: 10 * MINUTE,
  accessToken: 60 * MINUTE,
  /** A grant since its last refresh, and so a refresh token. */
  idleGrant: 30 * DAY,
  grant: 365 * DAY,
  /** A refresh token that comes again this soon gets the same answer. */
  repeatedRefresh: 30_000,
  /** One that comes again within this time ends its grant. Later it is merely unknown. */
  spentToken: 7 * DAY,
  /** The longest that a client's signed proof may be good for: an hour, on a clock that is a little ahead. */
  clientAssertion: 65 * MINUTE,
  /** A registration that nobody has signed in with. */
  newClient: DAY,
  idleClient: 365 * DAY,
} as const;
