export default {
  roots: ['<rootDir>/test'],
  testMatch: ['**/*.test.ts'],
  testPathIgnorePatterns: [
    '/node_modules/',
    '<rootDir>/test/(agents|keyring)/',
    ...(process.platform === 'linux' ? [] : ['\\.linux\\.test\\.ts$']),
  ],
  modulePathIgnorePatterns: ['<rootDir>/test/agents/node_modules/'],
  extensionsToTreatAsEsm: ['.ts'],
  moduleNameMapper: { '^(\\.{1,2}/.*)\\.js$': '$1' },
  transform: { '\\.ts$': ['@swc/jest', { jsc: { target: 'es2023' } }] },
  setupFilesAfterEnv: ['<rootDir>/test/support/setup.ts'],
  testTimeout: 120_000,
  // Most tests wait for a child process, so a worker for every core pays.
  maxWorkers: '100%',
};
