// What passes through the replicas' shared store or channel may hold what a person typed, or a result. It is encrypted
// with a random id that only the client and the replica at work know, so whatever carries it cannot read it.
import { createCipheriv, createDecipheriv, hash, randomBytes } from 'node:crypto';

const CIPHER = 'aes-256-gcm';
const [NONCE_BYTES, TAG_BYTES] = [12, 16];

/** Names a question or a task without giving its id away. */
export function addressOf(id: string): string {
  return hash('sha256', `address:${id}`, 'base64url');
}

function keyOf(id: string): Buffer {
  return hash('sha256', `key:${id}`, 'buffer');
}

export function seal(value: object, id: string): string {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv(CIPHER, keyOf(id), nonce);
  const parts = [nonce, cipher.update(JSON.stringify(value)), cipher.final(), cipher.getAuthTag()];
  return Buffer.concat(parts).toString('base64');
}

/** Throws if it was not sealed with this id, or was changed on the way. */
export function unseal<Value>(sealed: string, id: string): Value {
  const bytes = Buffer.from(sealed, 'base64');
  const decipher = createDecipheriv(CIPHER, keyOf(id), bytes.subarray(0, NONCE_BYTES), { authTagLength: TAG_BYTES });
  decipher.setAuthTag(bytes.subarray(-TAG_BYTES));
  const text = Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]);
  return JSON.parse(text.toString()) as Value;
}
