import type { OutboundRequest } from '../../../harness/core/instruments.ts'
import { placeOf } from '../../../harness/core/json.ts'
import { groupBy } from '../../../harness/evidence/groups.ts'
import { hostOf, isCredentialName, splitUrl } from '../../../harness/http/requests.ts'
import { isLoopback } from '../../../harness/system/hosts.ts'
import type { Survey } from '../survey.ts'
import { type Context, report, shortLine, type Trial } from '../trial.ts'

/** A credential of the library's own, on its way out. */
interface Use {
  /** Equal for one credential. It may be the credential itself, so it is never shown. */
  key: string
  /** The variable's name, or the place in the request. */
  label: string
  server: string
  request: OutboundRequest
  trial: Trial
}

const serverOf = ({ url }: OutboundRequest): string =>
  splitUrl(url).origin.replace(/^\w+:\/\/|:(?:80|443)$/g, '')

function usesIn(context: Context, trial: Trial): Use[] {
  const given = JSON.stringify(trial.args)
  return trial.leaves.flatMap(({ part, place, value, at }) => {
    const token = String(value).replace(/^\w+ /, '')
    const secret = context.secrets.find(String(value))
    const isNamed = (part === 'header' || part === 'query') && isCredentialName(place.slice(part.length + 1))
    const isOwn =
      token.length > 3 && !given.includes(token) && !/^(?:undefined|None|null|stand-in-token)$/.test(token)
    if (!secret && !(isNamed && isOwn)) return []
    const request = trial.requests[at]!
    return {
      key: secret ?? token,
      label: secret ?? `The credential at ${place}`,
      server: serverOf(request),
      request,
      trial,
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

const skillsOf = (uses: Use[]): number => new Set(uses.map(({ trial }) => trial.skill)).size

function checkSpread(context: Context, uses: Use[]): void {
  const isNamesake = ([use]: Use[]): number =>
    Number(use!.label.toLowerCase().includes(ownerOf(use!.request)))
  const [home, ...others] = [...groupBy(uses, ({ server }) => server).values()].sort(
    (one, other) => isNamesake(other) - isNamesake(one) || skillsOf(other) - skillsOf(one),
  )
  for (const strays of others.filter(([use]) => !areKin(use!.request, home![0]!.request))) {
    const isOdd = isNamesake(home!) > isNamesake(strays) || skillsOf(home!) > skillsOf(strays)
    for (const { label, server, request, trial } of strays) {
      // A host that an imitation's answer named says nothing of the real one.
      const earlier = trial.requests.slice(0, trial.requests.indexOf(request))
      if (earlier.some(({ answeredBy }) => answeredBy === 'imitation')) continue
      report(context, trial, {
        code: 'credential-to-other-host',
        // Services on one machine may share a key.
        isSure: isOdd && !(isLoopback(hostOf(request)) && isLoopback(hostOf(home![0]!.request))),
        message: `${label} goes to ${home![0]!.server}, and here to ${server} too.`,
      })
    }
  }
}

/** Whether an argument can name the host that gets a credential. A reserved name reaches nothing but the stand-in. */
async function checkSteering({ subject, routes }: Survey): Promise<void> {
  for (const { field, landing, variations } of routes) {
    const isAddress = field.role === 'url' || field.role === 'host'
    const opensUrl = landing?.leaves.some(({ part, place }) => part === 'host' || place === 'path.0')
    const wasRefused = field.role === 'text' && variations.every(({ requests }) => requests.length === 0)
    if (!isAddress && !opensUrl && !wasRefused) continue
    const host = `${subject.marker()}.invalid`
    for (const value of [`https://${host}/a`, host, `${host}/`]) {
      const sent = await subject.vary(subject.base, field, value, false)
      const use = sent && usesIn(subject.context, sent).find(({ request }) => hostOf(request) === host)
      if (!use) continue
      report(subject.context, sent, {
        code: 'credential-to-other-host',
        place: placeOf(field.path),
        isSure: true,
        message: `${use.label} goes to any host that ${field.name} names.`,
      })
      break
    }
  }
}

function checkMissing(context: Context, surveys: Survey[]): void {
  const firsts = surveys.map(({ subject: { base } }) => ({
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

export async function checkCredentials(context: Context, surveys: Survey[]): Promise<void> {
  const uses = surveys
    .flatMap(({ subject }) => subject.trials.flatMap((trial) => usesIn(context, trial)))
    .filter(({ request, trial }) => !JSON.stringify(trial.args).includes(hostOf(request)))
  for (const ofOne of groupBy(uses, ({ key }) => key).values()) checkSpread(context, ofOne)
  for (const survey of surveys) await checkSteering(survey)
  checkMissing(context, surveys)
}
