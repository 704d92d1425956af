import dgram from 'node:dgram'
import dns from 'node:dns'
import { goesToGateway, isLocal, refusalOf } from './routes.ts'

type Methods = Record<string, (...args: unknown[]) => unknown>

/** Look-ups are guarded too: a name that is sent to a resolver has left the machine. */
export function guardDns(): void {
  const rejectLater = (error: Error, args: unknown[]): void =>
    process.nextTick(args.at(-1) as () => void, error)
  const reject = (error: Error): Promise<never> => Promise.reject(error)
  for (const owner of [dns, dns.Resolver.prototype]) guardQueries(owner, rejectLater)
  for (const owner of [dns.promises, dns.promises.Resolver.prototype]) guardQueries(owner, reject)
}

function guardQueries(owner: object, refuse: (error: Error, args: unknown[]) => unknown): void {
  const methods = owner as Methods
  for (const name of Object.getOwnPropertyNames(owner).filter((key) =>
    /^(lookup|resolve|reverse)/.test(key),
  )) {
    const query = methods[name] as Methods[string]
    methods[name] = function (this: unknown, host, ...rest) {
      if (typeof host !== 'string' || isLocal(host)) return query.call(this, host, ...rest)
      if (name === 'lookup' && goesToGateway(host)) return query.call(this, '127.0.0.1', ...rest)
      const refusal = refusalOf(host)
      return refusal ? refuse(refusal, rest) : query.call(this, host, ...rest)
    }
    // `util.promisify` finds the shape of a result under a symbol.
    Object.setPrototypeOf(methods[name], query)
  }
}

export function guardUdp(): void {
  const methods = dgram.Socket.prototype as unknown as Methods
  for (const name of ['send', 'connect']) {
    const original = methods[name] as Methods[string]
    methods[name] = function (this: dgram.Socket, ...args) {
      const address = args.slice(1).findLast((arg) => typeof arg === 'string' && Number.isNaN(Number(arg)))
      const refusal = typeof address === 'string' ? refusalOf(address) : undefined
      if (!refusal) return original.apply(this, args)
      const done = args.at(-1)
      return process.nextTick(() =>
        typeof done === 'function' ? done(refusal) : this.emit('error', refusal),
      )
    }
  }
}
