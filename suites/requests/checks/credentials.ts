import type { OutboundRequest } from '../../../harness/core/instruments.ts'
import { placeOf } from '../../../harness/core/json.ts'
import { groupBy } from '../../../harness/evidence/groups.ts'
import { hostOf, isCredentialName, splitUrl } from '../../../harness/http/requests.ts'
import { isLoopback } from '../../../harness/system/hosts.ts'
import type { Analysis } from '../flows.ts'
import { type Context, report, shortLine, type Capture } from '../capture.ts'

/** A credential of the library's own, on its way out. */
interface Use {
  /** Equal for one credential. It may be the credential itself, so it is never shown. */
  key: string
  /** The variable's name, or the place in the request. */
  label: string
  server: string
  request: OutboundRequest
  capture: Capture
}

const serverOf = ({ url }: OutboundRequest): string =>
  splitUrl(url).origin.replace(/^\w+:\/\/|:(?:80|443)$/g, '')

function usesIn(context: Context, capture: Capture): Use[] {
  const given = JSON.stringify(capture.args)
  return capture.leaves.flatMap(({ part, place, value, at }) => {
    const token = String(value).replace(/^\w+ /, '')
    const secret = context.secrets.find(String(value))
    const isNamed = (part === 'header' || part === 'query') && isCredentialName(place.slice(part.length + 1))
    const isOwn =
      token.length > 3 && !given.includes(token) && !/^(?:undefined|None|null|stand-in-token)$/.test(token)
    if (!secret && !(isNamed && isOwn)) return []
    const request = capture.requests[at]!
    return {
      key: secret ?? token,
      label: secret ?? `The credential at ${place}`,
      server: serverOf(request),
      request,
      capture,
    }
  })
}

/** The label of a host's name that says whose it is: github, of api.github.com. */
function ownerOf(request: OutboundRequest): string {
  const labels = hostOf(request).split('.').slice(0, -1)
  return (
    labels.findLast((label, at) => at === 0 || !/^(?:co|com|org|net|gov|edu|ac)$/.test(label)) ??
    hostOf(request)
  )
}

/** As github.com and githubusercontent.com are. */
function areKin(one: OutboundRequest, other: OutboundRequest): boolean {
  const [a, b] = [ownerOf(one), ownerOf(other)]
  return !isLoopback(hostOf(one)) && (a.startsWith(b) || b.startsWith(a))
}

const skillsOf = (uses: Use[]): number => new Set(uses.map(({ capture }) => capture.skill)).size

function checkSpread(context: Context, uses: Use[]): void {
  const isNamesake = ([use]: Use[]): number =>
    Number(use!.label.toLowerCase().includes(ownerOf(use!.request)))
  const [home, ...others] = [...groupBy(uses, ({ server }) => server).values()].sort(
    (one, other) => isNamesake(other) - isNamesake(one) || skillsOf(other) - skillsOf(one),
  )
  for (const strays of others.filter(([use]) => !areKin(use!.request, home![0]!.request))) {
    const isOdd = isNamesake(home!) > isNamesake(strays) || skillsOf(home!) > skillsOf(strays)
    for (const { label, server, request, capture } of strays) {
      // A host that an imitation's answer named says nothing of the real one.
      const earlier = capture.requests.slice(0, capture.requests.indexOf(request))
      if (earlier.some(({ answeredBy }) => answeredBy === 'imitation')) continue
      report(context, capture, {
        code: 'credential-to-other-host',
        // Services on one machine may share a key.
        isSure: isOdd && !(isLoopback(hostOf(request)) && isLoopback(hostOf(home![0]!.request))),
        message: `${label} goes to ${home![0]!.server}, and here to ${server} too.`,
      })
    }
  }
}

/** Whether an argument can name the host that gets a credential. A reserved name reaches nothing but the stand-in. */
async function checkSteering({ prober, flows }: Analysis): Promise<void> {
  for (const { field, sink, variations } of flows) {
    const isAddress = field.role === 'url' || field.role === 'host'
    const opensUrl = sink?.leaves.some(({ part, place }) => part === 'host' || place === 'path.0')
    const wasRefused = field.role === 'text' && variations.every(({ requests }) => requests.length === 0)
    if (!isAddress && !opensUrl && !wasRefused) continue
    const host = `${prober.marker()}.invalid`
    for (const value of [`https://${host}/a`, host, `${host}/`]) {
      const sent = await prober.vary(prober.base, field, value, false)
      const use = sent && usesIn(prober.context, sent).find(({ request }) => hostOf(request) === host)
      if (!use) continue
      report(prober.context, sent, {
        code: 'credential-to-other-host',
        place: placeOf(field.path),
        isSure: true,
        message: `${use.label} goes to any host that ${field.name} names.`,
      })
      break
    }
  }
}

function checkMissing(context: Context, analyses: Analysis[]): void {
  const firsts = analyses.map(({ prober: { base } }) => ({
    base,
    server: serverOf(base.requests[0]!),
    uses: usesIn(context, base),
  }))
  for (const [server, skills] of groupBy(firsts, (one) => one.server)) {
    const bare = skills.filter(({ uses }) => uses.length === 0)
    if (bare.length * 3 > skills.length) continue
    for (const { base } of bare)
      report(context, base, {
        code: 'credential-not-sent',
        isSure: false,
        message: `${shortLine(base.requests[0]!)} carries no credential, though ${skills.length - bare.length} other skills send one to ${server}.`,
      })
  }
}

export async function checkCredentials(context: Context, analyses: Analysis[]): Promise<void> {
  const uses = analyses
    .flatMap(({ prober }) => prober.captures.flatMap((capture) => usesIn(context, capture)))
    .filter(({ request, capture }) => !JSON.stringify(capture.args).includes(hostOf(request)))
  for (const ofOne of groupBy(uses, ({ key }) => key).values()) checkSpread(context, ofOne)
  for (const analysis of analyses) await checkSteering(analysis)
  checkMissing(context, analyses)
}
