import 'reflect-metadata';
import { isIP } from 'node:net';
import selfsigned from 'selfsigned';

const inDays = (days: number) => new Date(Date.now() + days * 86_400_000);

/** A key and a certificate for `host`, in PEM. It is its own authority. */
export async function selfSigned({ host = '127.0.0.1', name = 'test', daysLeft = 365 } = {}) {
  const { private: key, cert } = await selfsigned.generate([{ name: 'commonName', value: name }], {
    keyType: 'ec',
    algorithm: 'sha256',
    notBeforeDate: inDays(-30),
    notAfterDate: inDays(daysLeft),
    extensions: [{ name: 'subjectAltName', altNames: [isIP(host) ? { type: 7, ip: host } : { type: 2, value: host }] }],
  });
  return { key, cert };
}
