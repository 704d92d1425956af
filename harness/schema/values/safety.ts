import { isAbsolute, normalize, resolve, sep } from 'node:path'
import { isObject, valueAt } from '../../core/json.ts'
import { type SchemaNode, nodeFor } from '../schema-node.ts'
import { countsMilliseconds, namesQuantity, namesSpan, namesWaiting } from '../../lexicon/meanings.ts'
import { glossed } from '../../lexicon/glossary.ts'
import { hostsInText, programThatWrites, reservedName } from '../../lexicon/machine/syntax.ts'
import { rangeOf } from './numbers.ts'

/**
 * What guards the run itself. Data is kept safe by containment: a skill that may write gets generated calls only
 * where its effects can be thrown away.
 */
export interface Policy {
  scratch: string
  /** The config's folder. */
  root?: string
  writes: boolean
}

const reservedAddress = /^(192\.0\.2|198\.51\.100|203\.0\.113)\.\d+$|^\[?2001:db8:/i
/** It takes no mail (RFC 7505), and fits patterns that want a short ending. */
const reservedMailbox = /^[^@]+@example\.com$/
/** To walk or to empty one of these would outlast the run. */
const wholeTree = /(?:^|[\s'"`;&|])(?:\/|~\/?|\$\{?HOME\}?\/?|(?:\.\.\/?)+)\*?(?=$|[\s'"`;&|])/

/** Whether a value that we made up may be sent at this place. Containers are looked into. */
export function isSafe(node: SchemaNode, value: unknown, policy: Policy, present?: unknown): boolean {
  if (value === present || node.choices?.includes(value)) return true
  if (typeof value === 'string') return isSafeText(node, value, policy)
  if (typeof value === 'number')
    return !isLongWait(node, value) && !(policy.writes && couldFillDisk(node, value))
  if (!isObject(value) && !Array.isArray(value)) return true
  const entries = Array.isArray(value) ? [...value.entries()] : Object.entries(value)
  return entries.every(([step, item]) => {
    if (Array.isArray(present) && present.includes(item)) return true
    const nodes = node.child(step)
    return isSafe(nodeFor(nodes, item) ?? nodes[0] ?? node, item, policy, valueAt(present, [step]))
  })
}

function isSafeText({ role }: SchemaNode, text: string, policy: Policy): boolean {
  if (reservedMailbox.test(text)) return true
  const outsideScratch = text.startsWith(policy.scratch) ? text.slice(policy.scratch.length + 1) : text
  if (!hostsOf(outsideScratch).every(isReserved)) return false
  if (!policy.writes && programThatWrites.test(text)) return false
  if (role === 'path') return liesInWorkspace(text, policy)
  if (role === 'url' || role === 'host' || role === 'email')
    return /^\W*$/.test(text) || text.startsWith('not a') || isReserved(text)
  return !policy.writes || text.length > 200 || !wholeTree.test(text)
}

function hostsOf(text: string): string[] {
  if (!/[./]|localhost/i.test(text)) return []
  return [...text.matchAll(hostsInText)].map((match) => match.slice(1).find(Boolean) ?? '')
}

const isReserved = (host: string): boolean => reservedName.test(host) || reservedAddress.test(host)

function liesInWorkspace(path: string, { scratch, root = scratch }: Policy): boolean {
  if (!isAbsolute(path)) return !/^(?:\.\.(?:\/|$)|[~$])/.test(normalize(path))
  return [scratch, root].some((folder) => `${resolve(path)}${sep}`.startsWith(`${resolve(folder)}${sep}`))
}

/** A skill that is told to sleep for a day, and does, has not hung. */
function isLongWait(node: SchemaNode, value: number): boolean {
  const isSpan = namesSpan.test(node.words)
  if (!namesWaiting.test(node.words) && !(isSpan && namesWaiting.test(glossed(node.topic)))) return false
  const { least, most } = rangeOf(node)
  const brief = countsMilliseconds.test(`${node.words} ${node.description}`) ? 50 : 1
  return value > Math.max(brief, least) && value <= most
}

/** A size beyond any disk is refused at once, and shows overflow as well. */
function couldFillDisk(node: SchemaNode, value: number): boolean {
  return value > 100_000 && value < Number.MAX_SAFE_INTEGER && namesQuantity.test(node.words)
}
