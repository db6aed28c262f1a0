// An answer that travels between replicas holds what a person typed. Only the client and the replica that asked know
// the question's random id, so that id is the key, and whatever carries the answer cannot read it.
import { createCipheriv, createDecipheriv, hash, randomBytes } from 'node:crypto';
import type { JSONRPCResponse, RequestId } from '@modelcontextprotocol/server';

export interface SealedAnswer {
  readonly address: string;
  readonly nonce: string;
  readonly text: string;
  readonly tag: string;
}

const CIPHER = 'aes-256-gcm';

/** Names a question without giving its id away. */
export function addressOf(questionId: RequestId | undefined): string {
  return hash('sha256', `address:${questionId}`, 'base64');
}

function keyOf(questionId: RequestId | undefined): Buffer {
  return hash('sha256', `key:${questionId}`, 'buffer');
}

export function seal(answer: JSONRPCResponse): SealedAnswer {
  const nonce = randomBytes(12).toString('base64');
  const cipher = createCipheriv(CIPHER, keyOf(answer.id), nonce);
  const text = cipher.update(JSON.stringify(answer), 'utf8', 'base64') + cipher.final('base64');
  return { address: addressOf(answer.id), nonce, text, tag: cipher.getAuthTag().toString('base64') };
}

/** Throws if it was not sealed with this id, or was changed on the way. */
export function unseal({ nonce, text, tag }: SealedAnswer, questionId: RequestId): JSONRPCResponse {
  const decipher = createDecipheriv(CIPHER, keyOf(questionId), nonce, { authTagLength: 16 });
  decipher.setAuthTag(Buffer.from(tag, 'base64'));
  return JSON.parse(decipher.update(text, 'base64', 'utf8') + decipher.final('utf8')) as JSONRPCResponse;
}
