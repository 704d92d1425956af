// oxlint imports its plugins with Node, which on version 20 cannot read TypeScript.
import { createJiti } from 'jiti'

export default await createJiti(import.meta.url).import('./lint-rules.ts', { default: true })
