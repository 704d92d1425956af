import { defineConfig } from 'vitest/config'

// The tests that sit beside their source. Those that start processes need a build, and are left out.
export default defineConfig({
  test: {
    include: ['{harness,suites}/**/*.test.ts'],
    exclude: ['harness/{instruments,sandbox,coverage}/**'],
    testTimeout: 60_000,
    isolate: false,
  },
})
