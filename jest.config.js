import { jsc } from './scripts/swc.js';

const swc = (type) => ['@swc/jest', { jsc: structuredClone(jsc), module: { type } }];

// ES modules that Fastify's CommonJS code loads with require(), which jest cannot do on Node 20.
const requiredEsm = '(path-to-regexp|cookie|content-type)';

export default {
  roots: ['<rootDir>/test'],
  testMatch: ['**/*.test.ts'],
  globalSetup: '<rootDir>/test/support/build-bins.js',
  reporters: ['default', '<rootDir>/test/support/skip-reporter.js'],
  // A bound for hangs only: tests wait on events.
  testTimeout: 60_000,
  extensionsToTreatAsEsm: ['.ts'],
  moduleNameMapper: {
    '^nestjs-gitlab-mcp$': '<rootDir>/src/index.ts',
    '^nestjs-gitlab-mcp/testing$': '<rootDir>/src/testing.ts',
    '^(\\.{1,2}/.*)\\.js$': '$1',
  },
  transform: { '\\.ts$': swc('es6'), [`/node_modules/${requiredEsm}/.*\\.js$`]: swc('commonjs') },
  transformIgnorePatterns: [`/node_modules/(?!(.*/node_modules/)?${requiredEsm}/)`],
};
