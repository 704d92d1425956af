import { createHash } from 'node:crypto'
import type { Settings } from '../core/settings/index.ts'

/** Whether a skill, or a suite that cannot be split, falls to this shard. */
export function isInShard(name: string, shard: Settings['shard']): boolean {
  return !shard || createHash('sha1').update(name).digest().readUInt32BE(0) % shard.count === shard.index - 1
}
