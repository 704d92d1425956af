import type { Exchange } from '../../harness/core/call.ts'
import type { FindingDraft } from '../../harness/core/finding.ts'
import type { SuiteContext } from '../../harness/core/suite.ts'
import { namesNewText } from '../../harness/lexicon/fields.ts'
import { glossed } from '../../harness/lexicon/glossary.ts'
import { blamesFile } from '../../harness/lexicon/search.ts'
import { diagnose } from '../../harness/oracle/checks/index.ts'
import { noteAnswer, subjectOf } from '../../harness/oracle/checks/subject.ts'
import type { Failure, Subject } from '../../harness/oracle/checks/types.ts'
import { succeeded } from '../../harness/oracle/classifier.ts'
import { takesExcerpt } from '../../harness/search/fields.ts'
import type { Entry } from '../../harness/search/types.ts'
import { isOdd } from '../../harness/search/values/documents.ts'
import type { Suspect } from './confirm.ts'

/** What no state and no choice of valid arguments could make right. The rest needs the systematic passes. */
const judged = new Set([
  'crash',
  'hang',
  'raw-error',
  'stack-trace',
  'output-schema-broken',
  'corrupt-result',
  'arguments-pollute-prototype',
  'undeclared-constraint',
])

/** Judges each answer as `arguments` does, and keeps the first call that shows each defect. */
export class Failures {
  readonly #context: SuiteContext
  readonly #subjects = new Map<string, Subject>()
  readonly #suspects = new Map<string, Suspect>()

  constructor(context: SuiteContext) {
    this.#context = context
    for (const skill of context.skills) this.#subjects.set(skill.name, subjectOf(context, skill))
  }

  observe(entry: Entry): void {
    const { skill, args, outcome } = entry
    const subject = this.#subjects.get(skill)
    if (!subject || outcome.kind === 'withheld') return
    this.#context.count(1, skill)
    noteAnswer(subject, { args, purpose: '' }, outcome)
    const failureOf = (exchange: Exchange): Failure | undefined =>
      diagnose({ args: exchange.call.args, purpose: '' }, exchange.outcome, subject)
    const failure = failureOf({ call: entry, outcome })
    if (!failure || !judged.has(failure.code)) return
    // So far into a search, a success may show a log that the library has written.
    if (failure.code === 'stack-trace' && succeeded(outcome)) return
    const { code, signature, what, hint } = failure
    // A library may well pass on what is wrong with a file that is damaged.
    const isApt = code === 'raw-error' && entry.files.some(isOdd) && blamesFile.test(outcome.text)
    const severity = isApt ? 'warning' : failure.severity
    // In an edit, an empty text is how to delete.
    const isEdit = subject.inputs.fields.some(takesExcerpt)
    if (
      code === 'undeclared-constraint' &&
      !(isEdit && namesNewText.test(glossed({ name: failure.place?.split('.').at(-1) ?? '' })))
    )
      return
    const place = `${failure.place ?? signature}${severity ? '?' : ''}`
    const key = `${skill} ${code} ${place}`
    if (this.#suspects.has(key) || this.#isKnown(skill, failure, subject)) return
    const draft: FindingDraft = { code, skill, place, severity, hint, message: `It ${what}.` }
    this.#suspects.set(key, {
      draft,
      last: [entry],
      shows(results) {
        const again = failureOf(results.at(-1)!)
        return again?.code === code && again.signature === signature
          ? { observed: results.at(-1)!.outcome.text }
          : undefined
      },
    })
  }

  get suspects(): Suspect[] {
    return [...this.#suspects.values()]
  }

  /** A second raw error or crash of a skill is news only if it is another one. */
  #isKnown(skill: string, { code, signature, place }: Failure, subject: Subject): boolean {
    return this.#context.earlierFindings.some((finding) => {
      if (finding.skill !== skill) return false
      const text = finding.observed ?? ''
      const earlier = diagnose(
        { args: finding.input, purpose: '' },
        code === 'crash' ? { kind: 'crashed', text } : { kind: 'refused', text, value: text },
        subject,
      )
      if (earlier?.code === code && earlier.signature === signature) return true
      if (finding.code !== code) return false
      if (code === 'undeclared-constraint') return finding.place === place || finding.place === `${place}?`
      return (code !== 'raw-error' && code !== 'crash') || earlier?.code !== code
    })
  }
}
