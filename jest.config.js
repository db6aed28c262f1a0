import { availableParallelism } from 'node:os';
import { jsc } from './scripts/swc.js';

const swc = (type) => ['@swc/jest', { jsc: structuredClone(jsc), module: { type } }];

// ES modules that Fastify's CommonJS code loads with require(), which jest cannot do on Node 20.
const requiredEsm = '(path-to-regexp|cookie|content-type)';

const shared = {
  roots: ['<rootDir>/test'],
  testMatch: ['**/*.test.ts'],
  testEnvironment: '<rootDir>/test/support/environment.js',
  extensionsToTreatAsEsm: ['.ts'],
  moduleNameMapper: {
    '^nestjs-gitlab-mcp$': '<rootDir>/src/index.ts',
    '^nestjs-gitlab-mcp/testing$': '<rootDir>/src/testing.ts',
    '^(\\.{1,2}/.*)\\.js$': '$1',
  },
  transform: { '\\.ts$': swc('es6'), [`/node_modules/${requiredEsm}/.*\\.js$`]: swc('commonjs') },
  transformIgnorePatterns: [`/node_modules/(?!(.*/node_modules/)?${requiredEsm}/)`],
};

const withExecutables = { ...shared, globalSetup: '<rootDir>/test/support/build-bins.js' };
const testsIn = (...folders) => folders.map((folder) => `<rootDir>/test/${folder}/`);
const [unit, catalogue, gate] = [testsIn('core', 'gitlab', 'stand-in'), testsIn('catalogue'), testsIn('gate')];

const matrix = testsIn('matrix');

const usual = [
  { ...shared, displayName: 'unit', roots: unit },
  { ...withExecutables, displayName: 'catalogue', roots: catalogue },
  { ...withExecutables, displayName: 'gate', roots: gate },
  { ...withExecutables, displayName: 'server', testPathIgnorePatterns: [...unit, ...catalogue, ...gate, ...matrix] },
];

export default {
  projects: process.env.TEST_MATRIX ? [{ ...withExecutables, displayName: 'matrix', roots: matrix }] : usual,
  // Jest's default leaves a core free, which on two cores is half. Many tests mostly wait for other processes.
  maxWorkers: availableParallelism() + 1,
  reporters: ['default', '<rootDir>/test/support/skip-reporter.js'],
  // A bound for hangs only: tests wait on events.
  testTimeout: 60_000,
};
