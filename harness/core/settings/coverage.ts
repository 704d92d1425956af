import { z } from 'zod'
import { oneOrMany } from './values.ts'

export const coverageSettings = {
  coverage: z
    .union([
      z.boolean(),
      z.strictObject({
        packages: oneOrMany(z.string().min(1)).describe(
          "Installed packages that count as the library's own code, by the names under which they are imported.",
        ),
      }),
    ])
    .default(true)
    .describe("Whether to measure which of the library's code runs, and guide the search by it."),
}
