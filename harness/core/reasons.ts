/** Reasons in a report that other code tells apart. */
export const notNamed = 'it was not named'
export const inAnotherShard = 'another shard runs it'
export const nothingToCheck = 'it found nothing that it could check'
export const calledByNoSuite = 'no suite that ran called it'
export const timeRanOut = 'the time limit ran out'
