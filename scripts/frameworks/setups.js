// The frameworks, and the ways to serve each. `mend` is a setting that is said to mend a setup, and is run too.

export const NPM = {
  '@modelcontextprotocol/core': '2.6.0',
  '@modelcontextprotocol/node': '2.1.2',
  '@modelcontextprotocol/sdk': '1.32.3',
  '@modelcontextprotocol/server': '2.6.0',
  '@nestjs/common': '12.8.0',
  '@nestjs/core': '12.8.0',
  '@nestjs/microservices': '12.6.3',
  '@nestjs/platform-express': '12.8.0',
  '@rekog/mcp-nest': '2.0.9',
  express: '5.3.0',
  fastmcp: '4.20.16',
  'reflect-metadata': '0.2.2',
  rxjs: '7.8.2',
  zod: '4.6.7',
};

export const CONDA = { python: '3.12', mcp: '1.28.1', fastmcp: '3.1.0' };

const stdio = (mend) => ({ name: 'stdio', stdio: true, flags: [], mend });
const http = (name, flags, mend) => ({ name: `HTTP, ${name}`, flags, mend });
const mend = (setting, ...flags) => ({ setting, flags });

const RELATED = '`related_request_id` ¹';
const NEST_CONTEXT = "the SDK's context ²";

export const FRAMEWORKS = [
  {
    name: `Python SDK ${CONDA.mcp}`,
    file: 'python_sdk.py',
    setups: [
      stdio(),
      http('default', [], mend(RELATED, 'related')),
      http('`stateless_http=True`', ['stateless'], mend(`\`stateless_http=False\` and ${RELATED}`, 'related')),
      http('`json_response=True`', ['json']),
    ],
  },
  {
    name: `FastMCP ${CONDA.fastmcp}`,
    file: 'fast_mcp.py',
    setups: [
      stdio(),
      http('default', []),
      http('`stateless_http=True`', ['stateless'], mend('`stateless_http=False`')),
      http('`json_response=True`', ['json'], mend('`json_response=False`')),
    ],
  },
  {
    name: `TypeScript SDK ${NPM['@modelcontextprotocol/sdk']}`,
    file: 'sdk-1.js',
    setups: [
      stdio(),
      http('with sessions', []),
      http('stateless', ['stateless'], mend('a `sessionIdGenerator`')),
      http('`enableJsonResponse: true`', ['json'], mend('`enableJsonResponse: false`')),
    ],
  },
  {
    name: `TypeScript SDK ${NPM['@modelcontextprotocol/server']}`,
    file: 'sdk-2.js',
    setups: [
      stdio(),
      http('`createMcpHandler`', [], mend('a transport with sessions for 2025 ³', 'sessions')),
      http("`responseMode: 'json'`", ['json'], mend("`responseMode: 'auto'`, and sessions for 2025 ³", 'sessions')),
    ],
  },
  {
    name: `npm fastmcp ${NPM.fastmcp}`,
    file: 'npm-fastmcp.js',
    setups: [
      stdio(),
      http('default', []),
      http('`stateless: true`', ['stateless'], mend('`stateless: false`')),
      http('`enableJsonResponse: true`', ['json'], mend('`enableJsonResponse: false`')),
    ],
  },
  {
    name: `MCP-Nest ${NPM['@rekog/mcp-nest']}`,
    file: 'mcp-nest.js',
    setups: [
      stdio(mend(NEST_CONTEXT, 'related')),
      http('default', [], mend(`\`statefulMode: true\` and ${NEST_CONTEXT}`, 'stateful', 'related')),
      http('`statefulMode: true`', ['stateful'], mend(NEST_CONTEXT, 'stateful', 'related')),
    ],
  },
];
