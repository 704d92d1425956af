const advice = /\b(?:if|when)\b[^.:\n]{0,40}\b(?:sees?|shows?|says?|prints?|gets?) ["“'`]?(?:\w+: )?$/i
const changeNote = /^(?:fix(?:e[sd])?(?:\(\w+\))?:?|avoids?|prevents?) (?:an? |the )?["“'`]?(?:\w+Error: )?$/i

/** Whether the words before an error only bring it up, as a help page or a commit message does. */
export function onlyMentions(before: string): boolean {
  const lead = before.slice(-80)
  return advice.test(lead) || changeNote.test(lead)
}
