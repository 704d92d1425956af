// Makes the clock and the random numbers of a Node process follow the moment that index.ts has set.
const crypto: typeof import('node:crypto') = require('node:crypto')
const { openSync, readSync, statSync }: typeof import('node:fs') = require('node:fs')

/** Real time counts in steps of this length, so that a wait for the clock ends and a quick call sees none. */
const grainMs = 500
/** A call that is only slow, as on a busy machine, reads the clock less often than this, and ends sooner. */
const [pollReadings, patienceMs] = [16, 3000]

function hold(file: number): void {
  const stopwatch = performance.now.bind(performance)
  const buffer = Buffer.alloc(64)
  const known = Buffer.alloc(64)
  let [time, tick, drag, state] = [0, 0, 0, 0]
  let [began, readings, dragged] = [0, 0, 0]

  function refresh(): void {
    readSync(file, buffer, 0, buffer.length, 0)
    if (buffer.equals(known)) return
    buffer.copy(known)
    ;[time = 0, tick = 0, drag = 0, state = 0] = buffer.toString().trim().split(' ').map(Number)
    ;[began, readings] = [stopwatch(), 0]
  }

  function now(): number {
    refresh()
    const elapsed = stopwatch() - began
    const waited = readings > pollReadings || elapsed > patienceMs ? elapsed : 0
    return time + waited - (waited % grainMs) + Math.min(++readings * tick, grainMs - 1)
  }

  /** Mulberry32. */
  function word(): number {
    state = (state + 0x6d2b79f5) | 0
    let mixed = Math.imul(state ^ (state >>> 15), state | 1)
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61)
    return (mixed ^ (mixed >>> 14)) >>> 0
  }

  function random(): number {
    refresh()
    return (word() * 2 ** 21 + (word() >>> 11)) / 2 ** 53
  }

  function fill<View extends ArrayBufferView | ArrayBuffer>(view: View, offset = 0, size?: number): View {
    const bytes = ArrayBuffer.isView(view)
      ? new Uint8Array(view.buffer, view.byteOffset, view.byteLength)
      : new Uint8Array(view)
    refresh()
    for (let at = offset; at < (size === undefined ? bytes.length : offset + size); at++) bytes[at] = word()
    return view
  }

  function uuid(): string {
    const hex = fill(Buffer.alloc(16)).toString('hex')
    return hex.replace(/^(.{8})(.{4}).(.{3}).(.{3})/, `$1-$2-4$3-${'89ab'[word() % 4]}$4-`)
  }

  /** The real function runs first, so that it refuses what it would refuse. A callback gets the real result. */
  function replace(owner: object, name: string, result: (real: never, ...args: never[]) => unknown): void {
    const real = (owner as Record<string, (...args: unknown[]) => unknown>)[name]!
    const value = new Proxy(real, {
      apply(target, self, args: never[]) {
        const answer = Reflect.apply(target, self, args) as never
        return typeof args.at(-1) === 'function' ? answer : result(answer, ...args)
      },
    })
    Object.defineProperty(owner, name, { value, writable: true, configurable: true })
  }

  const RealDate = Date
  Date.now = () => Math.round(now())
  globalThis.Date = RealDate.prototype.constructor = new Proxy(RealDate, {
    apply: () => new RealDate(Date.now()).toString(),
    construct: (target, args, kind) => Reflect.construct(target, args.length > 0 ? args : [Date.now()], kind),
  })
  const formats = Intl.DateTimeFormat.prototype
  const { formatToParts } = formats
  const boundFormat = Object.getOwnPropertyDescriptor(formats, 'format')!.get!
  formats.formatToParts = function (date = Date.now()): Intl.DateTimeFormatPart[] {
    return formatToParts.call(this, date)
  }
  Object.defineProperty(formats, 'format', {
    get() {
      const format = boundFormat.call(this)
      return (date: unknown = Date.now()): string => format(date)
    },
  })

  const lag = (): number => (refresh(), (dragged += drag))
  replace(performance, 'now', (real: number) => real + lag())
  replace(process, 'uptime', (real: number) => real + lag() / 1000)
  replace(process.hrtime, 'bigint', (real: bigint) => real + BigInt(lag() * 1e6))
  replace(process, 'hrtime', (_, [seconds, nanoseconds]: [number, number] = [0, 0]) => {
    const elapsed = process.hrtime.bigint() - BigInt(seconds) * 1_000_000_000n - BigInt(nanoseconds)
    return [Number(elapsed / 1_000_000_000n), Number(elapsed % 1_000_000_000n)]
  })

  Math.random = random
  replace(crypto, 'randomBytes', (bytes: Buffer) => fill(bytes))
  replace(crypto, 'randomFillSync', (view: Buffer, _, offset?: number, size?: number) =>
    fill(view, offset, size),
  )
  replace(crypto, 'randomInt', (_, first: number, second?: number) =>
    second === undefined ? Math.floor(random() * first) : first + Math.floor(random() * (second - first)),
  )
  replace(crypto, 'randomUUID', uuid)
  replace(crypto.webcrypto, 'randomUUID', uuid)
  replace(crypto.webcrypto, 'getRandomValues', (view: Buffer) => fill(view))
  require('node:module').syncBuiltinESMExports()
}

/** Modes of new files and sizes of folders differ between machines. Node assigns a size after the mode. */
function holdFiles(): void {
  if (require('node:worker_threads').isMainThread) process.umask(0o022)
  Object.defineProperty(Object.getPrototypeOf(statSync('/')), 'size', {
    set(this: import('node:fs').Stats, size: number) {
      const value = this.isDirectory() ? 4096 : size
      Object.defineProperty(this, 'size', { value, writable: true, enumerable: true, configurable: true })
    },
  })
}

if (process.env.SKILLGATE_STILL) {
  hold(openSync(process.env.SKILLGATE_STILL, 'r'))
  holdFiles()
}
