import type { CodeInfo } from '../../harness/core/finding.ts'

export const codes = {} satisfies Record<string, CodeInfo>
