import { isObject, type JsonObject } from '../../core/json.ts'
import { isHeaderName } from '../../core/mcp.ts'

/** A header carries plain ASCII as it is, and anything else in MCP's Base64 wrapper. */
function headerValue(text: string): string {
  const plain = /^[!-~](?:[\t -~]*[!-~])?$/.test(text) && !/^=\?base64\?.*\?=$/.test(text)
  return plain ? text : `=?base64?${Buffer.from(text).toString('base64')}?=`
}

/** Properties marked `x-mcp-header` are repeated in headers, for gateways that do not read the body. */
function mirroredParameters(schema: unknown, value: unknown): [string, string][] {
  if (!isObject(schema)) return []
  const header = schema['x-mcp-header']
  if (isHeaderName(header) && ['string', 'number', 'boolean'].includes(typeof value)) {
    return [[`mcp-param-${header}`, headerValue(String(value))]]
  }
  if (!isObject(schema.properties) || !isObject(value)) return []
  return Object.entries(schema.properties).flatMap(([name, property]) =>
    mirroredParameters(property, value[name]),
  )
}

/** The headers that the stateless revision requires on a POST. */
export function routingHeaders(
  method: string,
  params: JsonObject,
  inputSchema: unknown,
): Record<string, string> {
  if (method.startsWith('tasks/'))
    return { 'mcp-method': method, 'mcp-name': headerValue(String(params.taskId)) }
  if (method === 'resources/read')
    return { 'mcp-method': method, 'mcp-name': headerValue(String(params.uri)) }
  if (method !== 'tools/call') return { 'mcp-method': method }
  return {
    'mcp-method': method,
    'mcp-name': headerValue(String(params.name)),
    ...Object.fromEntries(mirroredParameters(inputSchema, params.arguments)),
  }
}
