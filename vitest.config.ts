import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['{harness,suites,tests}/**/*.test.ts'],
    exclude: ['tests/interop/**', 'tests/package/**', '**/node_modules/**'],
    globalSetup: 'tests/support/build.ts',
    // Deadlines here only end a stuck test; speed is measured in bench/.
    testTimeout: 180_000,
    hookTimeout: 600_000,
    isolate: false,
  },
})
