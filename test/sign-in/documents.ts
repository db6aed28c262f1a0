// A client's web site, on loopback.
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import type { ServerResponse } from 'node:http';
import { createServer, type Server } from 'node:https';
import { join } from 'node:path';
import { jest } from '@jest/globals';
import type { INestApplication } from '@nestjs/common';
import { ClientDocuments } from '../../src/adapters/auth/oauth/client-documents.js';
import { selfSigned } from '../support/certificate.js';
import { REDIRECT } from '../support/sign-in.js';
import { useTempFolder } from '../support/temp-folder.js';

type Content = object | ((response: ServerResponse) => void);

export function useDocuments() {
  const contents = new Map<string, Content>();
  let server: Server;
  const folder = useTempFolder('documents');
  const site = {
    caFile: '',
    port: 0,
    connections: 0,
    /** Gives the URL of new content, or replaces that at `url`. */
    serve(content: Content, url = `https://client.test:${site.port}/${contents.size}.json`) {
      contents.set(url, content);
      return url;
    },
    /** Gives the client id. */
    publish(metadata: object = {}) {
      const client_id = site.serve({});
      return site.serve({ client_id, client_name: 'Test client', redirect_uris: [REDIRECT], ...metadata }, client_id);
    },
    /** Stands in for DNS and its check until the test ends: the site's name leads here, as if that were public. */
    passAsPublic: ({ app }: { app: INestApplication }) =>
      jest.spyOn(app.get(ClientDocuments), 'publicAddressOf').mockResolvedValue('127.0.0.1'),
  };

  beforeAll(async () => {
    const identity = await selfSigned({ host: 'client.test' });
    writeFileSync((site.caFile = join(folder, 'ca.pem')), identity.cert);
    server = createServer(identity, ({ headers, url }, response) => {
      const content = contents.get(`https://${headers.host}${url}`);
      if (typeof content === 'function') content(response);
      else response.writeHead(content ? 200 : 404).end(JSON.stringify(content));
    });
    await once(server.on('connection', () => site.connections++).listen(0, '127.0.0.1'), 'listening');
    site.port = (server.address() as any).port;
  });
  afterEach(() => void jest.restoreAllMocks());
  afterAll(() => server.close().closeAllConnections());
  return site;
}
