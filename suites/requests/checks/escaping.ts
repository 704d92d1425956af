import { placeOf } from '../../../harness/core/json.ts'
import { preview } from '../../../harness/evidence/text.ts'
import { splitUrl } from '../../../harness/http/requests.ts'
import { namesRawRequest } from '../../../harness/lexicon/requests.ts'
import { wordsIn } from '../names.ts'
import type { Variation } from '../prober.ts'
import { choicesOf, type Flow, type Analysis } from '../flows.ts'
import { report, type SentLeaf } from '../capture.ts'

interface Probe {
  /** Where the argument must be going. */
  parts: SentLeaf['part'][]
  /** Stands between two markers. */
  text(head: string, tail: string): string
  /** What it did to the request, if anything. */
  harm(sent: Variation, head: string, tail: string): string | undefined
}

const holding = ({ leaves }: Variation, text: string): SentLeaf[] =>
  leaves.filter(({ value }) => String(value).toLowerCase().includes(text))

const hasPlace = ({ leaves }: Variation, name: string): boolean =>
  leaves.some(({ place }) => place.toLowerCase().includes(name))

const slash: Probe = {
  parts: ['path'],
  // It climbs no higher than the segment that it began in.
  text: (head, tail) => `${head}/../${tail}`,
  harm(sent, head, tail) {
    const paths = sent.requests.map(({ url }) => splitUrl(url).path.toLowerCase())
    const climbs = paths.some(
      (path) => path.includes(`${head}/../`) || (path.includes(tail) && !path.includes(head)),
    )
    return climbs ? 'climbs out of its path segment' : undefined
  },
}

const probes: Probe[] = [
  {
    parts: ['path'],
    text: (head, tail) => `${head}?${tail}=1`,
    harm: (sent, _, tail) => (hasPlace(sent, tail) ? 'ends the path and adds a query parameter' : undefined),
  },
  {
    parts: ['query', 'body'],
    text: (head, tail) => `${head}&${tail}=1`,
    harm: (sent, _, tail) => (hasPlace(sent, tail) ? 'adds a parameter' : undefined),
  },
  {
    parts: ['body'],
    text: (head, tail) => `${head}","${tail}":"1`,
    harm: (sent, _, tail) => (hasPlace(sent, tail) ? 'adds a property to the body' : undefined),
  },
  {
    parts: ['path', 'query'],
    text: (head, tail) => `${head}#${tail}`,
    harm: (sent, head, tail) =>
      holding(sent, head).length > 0 && holding(sent, tail).length === 0 ? 'cuts the URL short' : undefined,
  },
  slash,
]

/** A query language within a value, as JQL or GraphQL, where the quotes around the text are the library's. */
function endsQuotes(sent: Variation, head: string, tail: string): boolean {
  return holding(sent, tail).some(({ value }) =>
    ['"', "'"].some((quote) =>
      new RegExp(`${quote}[%*]?${head}[^\\\\]*?(?<!${quote})${quote}(?!${quote})[^\\\\]*${tail}`).test(
        String(value),
      ),
    ),
  )
}

/** A real upstream would know no record by such a name, so the requests after that one rest on a mock's answer. */
function upToFirstUse(sent: Variation, markers: string[]): Variation {
  const first = Math.min(...markers.flatMap((marker) => holding(sent, marker)).map(({ at }) => at))
  if (!sent.requests[first]?.answeredBy) return sent
  return {
    ...sent,
    requests: sent.requests.slice(0, first + 1),
    leaves: sent.leaves.filter(({ at }) => at <= first),
  }
}

async function checkFlow({ prober }: Analysis, { field, sink }: Flow): Promise<void> {
  const isOpen = typeof sink?.variation.value === 'string' && choicesOf(field).length === 0
  if (!sink || !isOpen || field.role === 'url' || namesRawRequest.test(wordsIn(field))) return
  const place = placeOf(field.path)
  const send = async (text: Probe['text']): Promise<[Variation | undefined, string, string]> => {
    const [head, tail] = [prober.marker(), prober.marker()]
    const sent = await prober.vary(sink.variation.from, field, text(head, tail), false)
    return [sent && upToFirstUse(sent, [head, tail]), head, tail]
  }
  const parts = sink.leaves.map(({ part }) => part)

  const [all, head, tail] = await send((one, other) => `${one}"'&?/#${other}`)
  if (all && endsQuotes(all, head, tail))
    report(prober.context, all, {
      code: 'unescaped-in-request',
      place,
      isSure: false,
      message: `A quote in ${place} ends the quotes that the skill puts around it, in a query for the upstream to run.`,
      hint: "Escape the text by that query language's rules, or pass it as a variable.",
    })
  const twice = all && holding(all, head).find(({ value }) => String(value).startsWith(`${head}%22`))
  if (all && twice && twice.part !== 'header')
    report(prober.context, all, {
      code: 'wrong-value-sent',
      place,
      // Some APIs ask for that in a path.
      isSure: twice.part === 'query',
      message: `${place} is escaped once too often: the upstream reads ${preview(twice.value)}.`,
      hint: 'Leave the escaping to the HTTP client.',
    })
  const copies = all ? holding(all, head) : []
  // A body that is one leaf may have ceased to be JSON.
  const isWhole = (leaf: SentLeaf): boolean =>
    leaf.place !== 'body' && String(leaf.value).toLowerCase().includes(tail)
  if (copies.length > 0 && copies.every(isWhole)) return

  for (const probe of probes.filter((one) => one.parts.some((part) => parts.includes(part)))) {
    const [sent, ...markers] = await send(probe.text)
    const harm = sent && probe.harm(sent, ...markers)
    if (!sent || !harm) continue
    return report(prober.context, sent, {
      code: 'unescaped-in-request',
      place,
      // A name such as "owner/repo" is meant to have slashes, and a path may be that of the request itself.
      isSure: probe === slash ? field.role === 'id' : field.role !== 'path' || !parts.includes('path'),
      message: `${place} is not escaped: ${preview(sent.value)} ${harm}.`,
      cause: parts.includes('path') ? 'path' : undefined,
    })
  }
}

export async function checkEscaping(analysis: Analysis): Promise<void> {
  for (const flow of analysis.flows) await checkFlow(analysis, flow)
}
