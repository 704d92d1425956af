import { z } from 'zod'
import { isObject } from '../json.ts'
import { oneOrMany } from './values.ts'

/** An msw handler, known by its shape since the user's copy of msw need not be ours. */
export interface MockHandler {
  info: object
  run(...args: never[]): unknown
}

export function isHandler(value: unknown): value is MockHandler {
  return isObject(value) && typeof value.run === 'function' && isObject(value.info)
}

/** Where `skillgate record` stores traffic, and from where a run replays it. */
export const trafficFile = 'skillgate.traffic.har'

const upstream = z.union(
  [
    z.string().min(1),
    z.custom<MockHandler>(isHandler),
    z.strictObject({
      openapi: z.string().min(1).describe('An OpenAPI 3 or Swagger 2 file, in JSON or YAML.'),
      url: z
        .string()
        .optional()
        .describe("The base URL that the library calls, in place of the file's servers."),
    }),
  ],
  'expected an msw handler, the path of a module of handlers, an OpenAPI file or a HAR file, a URL, or { openapi, url }',
)

export const upstreamSettings = {
  upstreams: oneOrMany(upstream)
    .default([])
    .describe(
      'Mocks of outside services: msw handlers, modules that export them, OpenAPI and HAR files, and URLs that get a stand-in.',
    ),
  faultTokenEndpoints: oneOrMany(z.string())
    .default([])
    .describe('URLs of token endpoints that faults hit too. * stands for any text.'),
}
