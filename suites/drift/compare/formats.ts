interface Format {
  samples: string[]
  /** A pattern for most of the format's strings and few others. It guides the search and proves nothing. */
  shape: string
}

const date = String.raw`[12]\d{3}-(0[1-9]|1[0-2])-(0[1-9]|1\d|2[0-8])`
const clock = String.raw`([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d+)?`
const offset = String.raw`(Z|[+-]0\d:00)`
const host = String.raw`[a-zA-Z0-9]+([.-][a-zA-Z0-9]+)*`
const path = String.raw`(/[\w.~-]*)*(\?[\w=&]*)?(#\w*)?`
const octet = String.raw`(\d|[1-9]\d|1\d\d|2[0-4]\d|25[0-5])`
const address = String.raw`[a-z]+://${host}(:[1-9]\d{0,3})?${path}`

const links = ['https://example.invalid/a', 'http://example.invalid/a', 'ftp://example.invalid/a']
const times = ['12:00:00Z', '12:00:00.5+02:00']
const moments = times.map((time) => `2020-01-01T${time}`)

const format = (shape: string, ...samples: string[]): Format => ({ shape: `^(?:${shape})$`, samples })

export const formats: Record<string, Format> = {
  date: format(date, '2020-01-01'),
  time: format(clock + offset, ...times),
  'iso-time': format(`${clock}${offset}?`, ...times, '12:00:00'),
  'date-time': format(`${date}T${clock}${offset}`, ...moments),
  'iso-date-time': format(`${date}T${clock}${offset}?`, ...moments, '2020-01-01T12:00:00'),
  duration: format(String.raw`P\d+[YMWD]|PT\d+[HMS]`, 'P1D', 'PT1H'),
  uri: format(address, ...links, 'urn:example:a'),
  url: format(address, ...links),
  'uri-reference': format(`${address}|${path}`, ...links, '/a'),
  'uri-template': format(`${address}|${path}`, ...links, '/{a}'),
  email: format(String.raw`[\w+!-]+(\.[\w+-]+)*@${host}\.[a-z]+`, 'a@example.invalid'),
  hostname: format(host, 'example.invalid'),
  ipv4: format(String.raw`${octet}(\.${octet}){3}`, '192.0.2.1'),
  ipv6: format('([0-9a-f]{1,4}:){7}[0-9a-f]{1,4}', '2001:db8::1'),
  uuid: format('[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}', '123e4567-e89b-42d3-a456-426614174000'),
  'json-pointer': format(String.raw`(/\w*)*`, '/a'),
  'json-pointer-uri-fragment': format(String.raw`#(/\w*)*`, '#/a'),
  'relative-json-pointer': format(String.raw`\d(/\w*)*`, '0/a'),
  byte: format('([A-Za-z0-9+/]{4})*', 'YQ=='),
}

const widerFormats: Record<string, string> = {
  uri: 'uri-reference',
  time: 'iso-time',
  'date-time': 'iso-date-time',
}

export function includesFormat(outer: string, inner: string): boolean {
  return outer === inner || widerFormats[inner] === outer
}
