import type { Outcome } from '../../core/call.ts'
import type { Field } from '../../core/inputs.ts'
import type { JsonObject } from '../../core/json.ts'
import { mayWrite, type Skill } from '../../core/skill.ts'
import { isEmptyResult, isMalfunction } from '../../oracle/classifier.ts'
import { looksDestructive, looksReadOnly, creates } from '../effects.ts'
import { vary } from '../../schema/vary.ts'
import { plain, type Attempt } from './attempt.ts'
import { directAttempts, lastResorts, placedAttempts } from './guesses.ts'
import { Leads } from './leads.ts'
import { Linker } from './linked-attempts.ts'
import type { ExploreContext, Producer, Sent, SetUp } from './producer.ts'
import { localAttempt, type Lesson, type Script } from './script.ts'
import { offeredAttempts, repairedAttempts, withEachOptionalField } from './repairs.ts'

const maxRounds = 4
const maxOpeners = 4
const maxAttemptsPerSkill = 64
/** Beyond any serial that repeated calls reach. */
const firstOwnSerial = 36 ** 5

/** Finds, for each skill, arguments with which it succeeds, by passing what one skill made or showed to the next. */
export class Explorer {
  readonly #context: ExploreContext
  readonly #producer: Producer
  readonly #successes = new Map<string, JsonObject[]>()
  readonly #tried = new Map<string, Set<string>>()
  readonly #leads = new Leads()
  readonly #script: Script

  constructor(context: ExploreContext, producer: Producer) {
    this.#context = context
    this.#producer = producer
    this.#script = {
      scratch: context.scratch,
      lessons: [],
      settled: new Set(),
      judged: new Set(),
      offered: new Map(),
    }
  }

  successes({ name }: Skill): JsonObject[] {
    return this.#successes.get(name) ?? []
  }

  noteSuccess({ name }: Skill, args: JsonObject): void {
    this.#successes.set(name, [...(this.#successes.get(name) ?? []), args])
  }

  /** With the script of an earlier instance, only the skills are explored for which it does not work here. */
  async explore(earlier?: Script): Promise<Script> {
    const { setUps, withheld } = this.#producer
    // Reads come first, to tell what was there before, and what deletes comes last.
    const rank = (skill: Skill): number =>
      !mayWrite(skill) ? 0 : creates(skill) ? 1 : looksDestructive(skill) ? 3 : 2
    const all = this.#context.library.callable.toSorted((a, b) => rank(a) - rank(b))
    const byCase = new Set(setUps.keys())
    for (const skill of all) {
      const setUp = setUps.get(skill.name)
      if (setUp?.links.length === 0) await this.#producer.learnToRepeat(skill, setUp)
    }
    const done = earlier ? await this.#replay(earlier) : new Set()
    const skills = all.filter(({ name }) => !done.has(name))
    for (const skill of skills)
      if (!setUps.has(skill.name)) await this.#tryAll(skill, this.#firstAttempts(skill))
    const solved = (): number => [...setUps.values()].filter(({ isEmpty }) => !isEmpty).length
    for (let round = 0; round < maxRounds; round++) {
      const known = solved()
      for (const skill of skills) await this.#improve(skill, round, byCase.has(skill.name))
      // The second round has attempts of its own. Later ones need something new to work with.
      if (solved() === known && (round > 0 || known === all.length)) break
    }
    for (const skill of all.filter(looksReadOnly))
      await this.#readOtherRecords(skill, earlier ?? this.#script)
    for (const { name } of all)
      if (!byCase.has(name) && (setUps.has(name) || !withheld.has(name))) this.#script.settled.add(name)
    return this.#script
  }

  /** The skills that went as the script says. A lesson waits for those that give the values which it needs. */
  async #replay(script: Script): Promise<Set<string>> {
    const { library } = this.#context
    const done = new Set([...script.settled].filter((name) => !this.#producer.setUps.has(name)))
    const solved = new Set(script.lessons.filter(({ varying }) => varying).map(({ skill }) => skill.name))
    const isNeeded = ({ skill: { name }, ending, varying }: Lesson): boolean =>
      varying !== undefined || !script.judged.has(name) || (ending !== 'broke' && !solved.has(name))
    let waiting = script.lessons.filter((lesson) => done.has(lesson.skill.name) && isNeeded(lesson))
    for (let count = Infinity; waiting.length < count;) {
      const lessons = waiting
      ;[count, waiting] = [lessons.length, []]
      for (const lesson of lessons) {
        const skill = library.skill(lesson.skill.name) ?? lesson.skill
        const attempt = localAttempt(this.#context, this.#producer.pool, script, lesson)
        if (!attempt) waiting.push(lesson)
        else if (!lesson.varying) await this.#send(skill, attempt)
        else if (endingOf(await this.#try(skill, attempt, lesson.varying)) !== lesson.ending)
          done.delete(skill.name)
      }
    }
    for (const { skill, varying } of waiting) if (varying) done.delete(skill.name)
    return done
  }

  async #readOtherRecords(skill: Skill, script: Script): Promise<void> {
    const { pool } = this.#producer
    const [known] = this.successes(skill)
    if (!known) return
    const offered = (script.offered.get(skill.name) ?? []).map(
      (attempt) => localAttempt(this.#context, pool, script, { skill, attempt: plain(attempt.args) })?.args,
    )
    for (const args of [...pool.otherRecords(skill, this.#context.inputs(skill), known), ...offered]) {
      const { outcome } = await this.#producer.call(skill, args)
      if (outcome.kind === 'ok')
        this.#producer.setbacks.noteRecord({ call: { skill: skill.name, args }, outcome })
    }
  }

  /** A skill that changes a file gets one of its own, and not the sample that the others share. */
  *#firstAttempts(skill: Skill): Iterable<Attempt> {
    const inputs = this.#context.inputs(skill)
    const hasPath = inputs.fields.some(({ role }) => role === 'path')
    const base = mayWrite(skill) && hasPath ? this.#ownBase(skill) : undefined
    if (base) yield* creates(skill) ? [plain(base)] : placedAttempts(inputs, base)
    yield* directAttempts(skill, inputs)
  }

  async #improve(skill: Skill, round: number, hasCase: boolean): Promise<void> {
    const setUp = this.#producer.setUps.get(skill.name)
    if (!setUp || setUp.isEmpty) return this.#tryAll(skill, this.#laterAttempts(skill, round))
    if (hasCase) {
      if (setUp.links.length > 0 && round === 0) await this.#try(skill, setUp)
    } else if (setUp.links.length === 0 && !setUp.placed) {
      // An empty list is a success too, but a shallow one.
      const linked = this.#linker(skill, setUp.args).likeliest()
      await this.#tryAll(
        skill,
        linked.filter(({ links }) => !links.some(({ known }) => this.#producer.needs(known.skill, skill))),
      )
    }
  }

  /** For a skill that has not succeeded. Each attempt is made up only once those before it have failed. */
  *#laterAttempts(skill: Skill, round: number): Iterable<Attempt> {
    const inputs = this.#context.inputs(skill)
    const base = this.#ownBase(skill)
    if (!base) return
    yield* this.#linker(skill, base).all()
    yield* this.#afterOthers(skill, base)
    yield* this.#mendedAttempts(skill)
    if (round === 0) yield* placedAttempts(inputs, base)
    else for (const args of withEachOptionalField(inputs, base)) yield* this.#linker(skill, args).likeliest()
    yield* this.#mendedAttempts(skill)
    for (const args of lastResorts(inputs, base))
      yield* [plain(args), ...this.#linker(skill, args).likeliest()]
  }

  /** The same again, now that the skills which its refusals name have succeeded, or else those that need nothing. */
  #afterOthers(skill: Skill, args: JsonObject): Attempt[] {
    const { setUps, setbacks } = this.#producer
    const refusals = setbacks.of(skill).map(({ outcome }) => outcome.text)
    const solved = this.#context.library.callable.filter(
      (other) => other !== skill && mayWrite(other) && setUps.get(other.name)?.isEmpty === false,
    )
    const named = solved.filter(({ name }) => refusals.some((text) => text.includes(name)))
    const openers = solved.filter(
      (other) => !looksDestructive(other) && setUps.get(other.name)?.links.length === 0,
    )
    const after = (named.length > 0 ? named : openers).slice(0, maxOpeners)
    return after.length > 0 && refusals.length > 0 ? [{ ...plain(args), after }] : []
  }

  /** Does what each new refusal suggests. One that is mended often gives way to the next. */
  *#mendedAttempts(skill: Skill): Iterable<Attempt> {
    const inputs = this.#context.inputs(skill)
    for (const { attempt, text } of this.#leads.take(skill)) {
      const offered = [...offeredAttempts(inputs, attempt, text)]
      if (!mayWrite(skill)) this.#script.offered.set(skill.name, offered)
      yield* offered
      yield* repairedAttempts(inputs, attempt, text)
      if (attempt.links.length > 0) yield* this.#linker(skill, attempt.args).fromProducersNamedIn(text)
    }
  }

  #linker(skill: Skill, base: JsonObject): Linker {
    return new Linker(skill, this.#context.inputs(skill), this.#producer.pool, base)
  }

  /** Plausible arguments with paths that no other skill has, so that nothing of theirs is replaced or in the way. */
  #ownBase(skill: Skill): JsonObject | undefined {
    const inputs = this.#context.inputs(skill)
    const [base] = inputs.plausible(1)
    const paths = inputs.fields.filter(({ role }) => role === 'path')
    if (paths.length === 0) return base
    const serial = this.#context.library.callable.indexOf(skill) + firstOwnSerial
    return base && vary(inputs, base, paths, serial)
  }

  /** Stops at the first real success. No attempt is made twice. */
  async #tryAll(skill: Skill, attempts: Iterable<Attempt>): Promise<void> {
    const tried = this.#tried.get(skill.name) ?? new Set()
    this.#tried.set(skill.name, tried)
    for (const attempt of attempts) {
      const producers = mayWrite(skill) ? attempt.links.map(({ known }) => known.skill.name) : []
      const identity = JSON.stringify([
        attempt.args,
        attempt.placed,
        producers,
        attempt.after?.map(({ name }) => name),
      ])
      if (tried.size >= maxAttemptsPerSkill) return
      if (tried.has(identity)) continue
      tried.add(identity)
      const outcome = await this.#try(skill, attempt)
      if (outcome.kind === 'withheld' || (outcome.kind === 'ok' && !isEmptyResult(outcome))) return
    }
  }

  async #send(skill: Skill, attempt: Attempt): Promise<Sent & { setUp: SetUp; args?: JsonObject }> {
    const current = this.#producer.setUps.get(skill.name)
    const setUp: SetUp = {
      ...attempt,
      varying: current?.varying ?? [],
      generation: this.#context.generation(),
    }
    // A write gets things of its own, so that it cannot use up what other skills rely on.
    const needsOwn = mayWrite(skill) || attempt.placed || attempt.after || attempt === current
    if (!needsOwn) this.#producer.provenance.rememberAll(attempt.links)
    const args = needsOwn ? await this.#producer.renew(skill, setUp, 0) : attempt.args
    return { setUp, args, ...(await this.#producer.call(skill, args)) }
  }

  /** Makes the attempt the skill's set-up, if it succeeds and the skill has no better one. */
  async #try(skill: Skill, attempt: Attempt, varying?: Field[]): Promise<Outcome> {
    const { setUps, setbacks, pool } = this.#producer
    const failures = setbacks.of(skill).length
    const { setUp, args, outcome, values } = await this.#send(skill, attempt)
    const lesson: Lesson = { skill, attempt, ending: endingOf(outcome) }
    setUp.isEmpty = lesson.ending !== 'succeeded'
    if (setUp.isEmpty) this.#leads.add(skill, attempt, outcome.text)
    if (setbacks.of(skill).length > failures) this.#script.lessons.push(lesson)
    if (!args || outcome.kind !== 'ok' || (setUp.isEmpty && setUps.has(skill.name))) return outcome
    pool.add(values)
    setUps.set(skill.name, mayWrite(skill) ? setUp : { ...setUp, args })
    this.#successes.set(skill.name, [args, ...this.successes(skill)])
    await this.#producer.learnToRepeat(skill, setUp, varying)
    this.#script.lessons.push({ ...lesson, varying: setUp.varying })
    return outcome
  }
}

function endingOf(outcome: Outcome): Lesson['ending'] {
  if (outcome.kind === 'ok') return isEmptyResult(outcome) ? 'empty' : 'succeeded'
  return outcome.kind === 'timed-out' || isMalfunction(outcome) ? 'broke' : 'refused'
}
