/** What some routes answer in place of the object, with a 2xx status even when they failed. */
export interface ServiceReply {
  status?: string;
  message?: string | Record<string, unknown>;
}
