// Stands in for the MCP SDK's Node shims in the server's bundle. Those load Ajv at start, though the server never has
// the SDK check a JSON Schema. This is the SDK's other validator, a seventh of the size.
export { default as process } from 'node:process';
export { CfWorkerJsonSchemaValidator as DefaultJsonSchemaValidator } from '@modelcontextprotocol/server/validators/cf-worker';
