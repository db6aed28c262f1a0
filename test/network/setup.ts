// What stands between a company's machines and its GitLab, on loopback.
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import http from 'node:http';
import net from 'node:net';
import { join } from 'node:path';
import { selfSigned } from '../support/certificate.js';
import { useTempFolder } from '../support/temp-folder.js';

export const folder = useTempFolder('network');

const stops: (() => unknown)[] = [];
afterEach(() => stops.splice(0).forEach((stop) => stop()));

/** Gives `host:port`. The server ends with the test. */
export async function listen(server: net.Server) {
  server.on('connection', (socket) => stops.push(() => socket.destroy()));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  stops.push(() => server.close());
  return `127.0.0.1:${(server.address() as net.AddressInfo).port}`;
}

export function passOn(to: string, request, response, headers = request.headers) {
  const onward = http.request(new URL(request.url, to), { method: request.method, headers }, (reply) =>
    reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
  );
  request.pipe(onward);
}

export function fileWith(name: string, text: string) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

/** A self-signed certificate, also as files. */
export async function certificate(name: string, daysLeft = 365) {
  const { key, cert } = await selfSigned({ name, daysLeft });
  return { key, cert, certFile: fileWith(`${name}.pem`, cert), keyFile: fileWith(`${name}.key`, key) };
}

/** A SOCKS 5 proxy (RFC 1928 and 1929) for the user me:hunter2. It takes every name for 127.0.0.1. */
export async function socksProxy() {
  const hosts: string[] = [];
  async function serve(socket: net.Socket) {
    const next = async (): Promise<Buffer> => (await once(socket, 'data'))[0];
    await next();
    socket.write(Buffer.from([5, 2]));
    if ((await next()).toString() !== '\x01\x02me\x07hunter2') return socket.end(Buffer.from([1, 1]));
    socket.write(Buffer.from([1, 0]));
    const request = await next();
    hosts.push(request[3] === 3 ? request.subarray(5, -2).toString() : request.subarray(4, -2).join('.'));
    const target = net.connect(request.readUInt16BE(request.length - 2), '127.0.0.1');
    await once(target, 'connect');
    socket.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
    socket.pipe(target.on('error', () => socket.destroy())).pipe(socket);
  }
  const server = net.createServer((socket) => void serve(socket.on('error', () => {})).catch(() => socket.destroy()));
  return { hosts, address: await listen(server) };
}
