import { z } from 'zod'

export const upstreamSettings = {
  upstreams: z.array(z.unknown()).default([]),
}
