import { FastMCP } from 'fastmcp';
import { flags, where, work } from './work.js';

const server = new FastMCP({ name: 'stock', version: '1.0.0' });
server.addTool({ name: 'work', execute: (_, { reportProgress, signal }) => work(reportProgress, signal) });

const httpStream = {
  host: '127.0.0.1',
  port: Number(where),
  stateless: flags.includes('stateless'),
  enableJsonResponse: flags.includes('json'),
};
await server.start(where === 'stdio' ? { transportType: 'stdio' } : { transportType: 'httpStream', httpStream });
