import type { Survey } from '../../../harness/inference/read-backs/index.ts'
import type { StateContext } from '../context.ts'
import { verifyUntilError } from '../verify.ts'
import { actionOf } from './action.ts'
import {
  creationShows,
  fieldsAreKept,
  idsAreNotTimes,
  keysKeepTheirLetters,
  searchFindsCapitals,
} from './creations.ts'
import { deletedIdIsFree, othersStay, repeatDeletesNothing, takesEffect } from './neighbours.ts'
import { unknownRecordIsRefused, updatesShow } from './updates.ts'
import { falsyValuesAreKept, valuesAreSet } from './values.ts'

/** With no concurrency and no awkward text: a write must do what it acknowledges, and no more. */
export async function checkRecords(context: StateContext, writer: Survey): Promise<void> {
  const action = await actionOf(context, writer)
  const values =
    action?.verb === 'update' ? valuesAreSet(context, action) : falsyValuesAreKept(context, writer)
  await verifyUntilError(context, [
    ...creationShows(context, writer),
    ...fieldsAreKept(context, writer),
    ...values,
  ])
  await verifyUntilError(context, [
    ...idsAreNotTimes(context, writer),
    ...keysKeepTheirLetters(context, writer),
  ])
  await verifyUntilError(context, searchFindsCapitals(context, writer))
  if (!action) return
  const properties =
    action.verb === 'delete'
      ? [deletedIdIsFree, takesEffect, othersStay, repeatDeletesNothing]
      : action.verb === 'finish'
        ? [takesEffect]
        : [updatesShow, othersStay, unknownRecordIsRefused]
  await verifyUntilError(
    context,
    properties.flatMap((propertiesOf) => propertiesOf(context, action)),
  )
}
