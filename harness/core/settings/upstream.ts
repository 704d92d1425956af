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

/** Part of the reason why a skill's answers were not checked, when the config asks for a stand-in. */
export const onlyStandIn = 'gets only a stand-in'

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

const texts = z.record(z.string(), z.unknown())

const request = z.strictObject({
  method: z.string().trim().toUpperCase().optional(),
  url: z.string().trim().optional().describe('A URL, or a path. * stands for any text.'),
  query: texts
    .optional()
    .describe('Parameters that it must have. null stands for one that it must not have.'),
  headers: texts.optional(),
  body: z.unknown().optional().describe('Data that the body must hold. Other properties are ignored.'),
})

export type ExpectedRequest = z.output<typeof request>

const requestLine = z
  .string()
  .regex(/^\s*[A-Za-z]+\s+\S+\s*$/, 'expected a method and a URL, as in "GET /pets/7"')
  .transform((line): ExpectedRequest => {
    const [method = '', url] = line.trim().split(/\s+/)
    return { method: method.toUpperCase(), url }
  })

export const expectedRequest = z.union([requestLine, request])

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
