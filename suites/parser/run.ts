import { GateError } from '../../harness/core/errors.ts'
import { percent } from '../../harness/evidence/percent.ts'
import { checkAftermath } from './checks/aftermath.ts'
import { checkRepairsAgainstTraps, checkWrappedFaults } from './checks/combinations.ts'
import { checkGuided } from './checks/guided.ts'
import { checkPlainValues, checkRandomValues, checkTraps } from './checks/identity.ts'
import { checkOwnSamples } from './checks/own-samples.ts'
import { checkSingleKinds } from './checks/single-kinds.ts'
import type { Context } from './codes.ts'
import { readCorpus, type Entry } from './corpus.ts'
import { detectParser, type Parser } from './parsers.ts'
import { builtInSubjects, originalsOf, ownSubjects, type Subject } from './subjects.ts'
import { describeDialect, namesTheSkill } from './text/dialects.ts'
import { Trial } from './trial.ts'

const mostProbes = 3

export async function run(context: Context): Promise<void> {
  const { abilities } = context.library
  const corpus = await readCorpus(context.settings.corpus, context.settings.root)
  const own = ownSubjects(context)
  const builtIn = builtInSubjects(context, own)
  const probes = [...own, ...builtIn]
    .flatMap((subject) => originalsOf(subject).find(({ value }) => Object.keys(value).length > 0) ?? [])
    .slice(0, mostProbes)
  if (probes.length === 0)
    throw new GateError('No skill takes arguments, so there is no call to write for the parser.')

  // parse() usually stands on parseArguments(), so a defect that they share is shown in the shorter text.
  const members = (['parseArguments', 'parse'] as const).filter((member) => abilities[member])
  const memberFor = ({ skill }: Entry): Parser['member'] | undefined => (skill ? members[0] : members.at(-1))
  for (const member of members) {
    context.progress(`${member}()`)
    const trial = new Trial(context, await detectParser(context, member, probes))
    // Every other check takes it that an answer depends on its own text alone.
    if (!(await checkAftermath(trial))) {
      context.notChecked({
        reason: `${member}() keeps state, so its answers to malformed text cannot be judged`,
      })
      continue
    }
    await checkGenerated(trial, own, builtIn)
    const entries = corpus.filter((entry) => memberFor(entry) === member)
    if (entries.length > 0) await checkOwnSamples(trial, entries, own)
    await checkAftermath(trial)
    summarise(trial)
  }
}

async function checkGenerated(trial: Trial, own: Subject[], builtIn: Subject[]): Promise<void> {
  const originals = await checkPlainValues(trial, own, builtIn)
  await checkTraps(trial, originals)
  await checkRandomValues(trial, originals)
  await checkSingleKinds(trial, originals)
  await checkRepairsAgainstTraps(trial, originals)
  await checkWrappedFaults(trial, originals)
  await checkGuided(trial, originals)
}

function describeResult({ dialect, layout }: Parser): string {
  if (namesTheSkill(dialect)) return layout.list ? 'a list of calls' : 'a call'
  return layout.asText ? 'JSON text' : 'a value'
}

function summarise({ context, parser, scores, abandoned }: Trial): void {
  const { member, dialect, layout } = parser
  const rate = scores.recoveryRate()
  const recovery = rate === undefined ? '' : ` Recovery rate: ${percent(rate)}.`
  context.show({
    kind: 'note',
    text: `${member}() reads ${describeDialect(dialect)} and returns ${describeResult(parser)}.${recovery}`,
  })
  context.show(scores.table(`${member}() by kind of text`))
  if (layout.asText)
    context.notChecked({
      reason: `${member}() hands the arguments on as text. Text that is no JSON counted as refused, so check the code that reads it too`,
    })

  const untried = scores
    .untried()
    .map(({ id }) => id)
    .join(', ')
  if (abandoned) context.notChecked({ reason: `the checks of ${member}() were cut short: ${abandoned}` })
  else if (untried)
    context.show({ kind: 'note', text: `Kinds that do not apply to ${member}(): ${untried}.` })
}
