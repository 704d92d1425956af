import { isObject, type JsonObject, valueAt } from '../../core/json.ts'
import { namesOf, textOf } from './keywords.ts'
import { forEachSubschema, stepsOf } from './walk.ts'

const rootAddress = 'schema://root/'

/** Gives what a subschema's `$ref` points to, by pointer, `$id` or anchor. Nothing is fetched. */
export function referencesIn(root: unknown): (holder: JsonObject) => unknown {
  const bases = new Map<JsonObject | undefined, string>()
  const targets = new Map<string, unknown>([[rootAddress, root]])
  forEachSubschema(root, (schema, _location, parent) => {
    let base = bases.get(parent) ?? rootAddress
    if (typeof schema.$id === 'string') {
      const [address, anchor] = locate(schema.$id, base)
      targets.set(anchor ? `${address}#${anchor}` : address, schema)
      base = address
    }
    for (const anchor of namesOf([schema.$anchor, schema.$dynamicAnchor]))
      targets.set(`${base}#${anchor}`, schema)
    bases.set(schema, base)
  })

  return (holder) => {
    const [address, fragment] = locate(referenceOf(holder), bases.get(holder) ?? rootAddress)
    if (fragment && !fragment.startsWith('/')) return targets.get(`${address}#${fragment}`)
    return valueAt(targets.get(address), stepsOf(fragment))
  }
}

/** A `$dynamicRef` that does not land on a `$dynamicAnchor` of its name is a `$ref`, but ajv loops on it. */
export function settleDynamicReferences(root: unknown): void {
  const targetOf = referencesIn(root)
  forEachSubschema(root, (schema) => {
    if (typeof schema.$dynamicRef !== 'string' || '$ref' in schema) return
    const anchor = valueAt(targetOf(schema), ['$dynamicAnchor'])
    if (typeof anchor === 'string' && schema.$dynamicRef.endsWith(`#${anchor}`)) return
    schema.$ref = schema.$dynamicRef
    delete schema.$dynamicRef
  })
}

/** The reference that a schema makes, or an empty string. */
export function referenceOf(schema: unknown): string {
  return isObject(schema) ? textOf(schema.$ref ?? schema.$dynamicRef) : ''
}

function locate(reference: string, base: string): [address: string, fragment: string] {
  try {
    const [address = '', fragment = ''] = new URL(reference, base).href.split('#')
    return [address, decodeURIComponent(fragment)]
  } catch {
    return [reference, '']
  }
}
