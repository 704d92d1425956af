import type { Exchange } from '../../harness/core/call.ts'
import { succeeded, wasRefused } from '../../harness/oracle/classifier.ts'

export const hasSucceeded = ({ outcome }: Exchange): boolean => succeeded(outcome)
export const hasFailed = ({ outcome }: Exchange): boolean => wasRefused(outcome)

/** A process that crashes or hangs cannot be asked for a span. */
export const wasAnswered = (exchange: Exchange): boolean => hasSucceeded(exchange) || hasFailed(exchange)
