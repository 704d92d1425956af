export { concatSequences, pickSteps, stepsNeededBy } from './edit.ts'
export {
  contentOf,
  locate,
  resolveStep,
  sequenceOf,
  valueIn,
  withArgument,
  withArguments,
  withReferences,
} from './references.ts'
export { freshRunner, placeFiles, runSequence, type Runner, type Transport } from './run.ts'
export { confirmSequence, shrinkCall, shrinkSequence, type Counterexample, type Fails } from './shrink.ts'
export { evidenceOf } from './store.ts'
