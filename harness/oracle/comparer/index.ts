export { compare, type Difference } from './compare.ts'
export { PatternLearner } from './learn.ts'
export { fitsPattern, tokensOf, withoutStamps, type Bindings } from './masks.ts'
export { todayMasker } from './today.ts'
