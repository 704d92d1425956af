import type { CodeInfo } from '../../harness/core/finding.ts'

export const codes = {
  'lost-write': {
    severity: 'error',
    title: 'Writes that overlap are acknowledged and lost',
    meaning:
      'Writes that all survive one after another do not when they are sent at once, as models send them, though each was acknowledged.',
    fix: 'Make reading, changing and saving one step: use a lock or a queue around it, a transaction, or an atomic update. Take ids from something that cannot repeat.',
  },
  'duplicate-under-concurrency': {
    severity: 'error',
    title: 'Writes that overlap get past a rule of uniqueness',
    meaning:
      'One slot is booked twice, or two records get one id, which does not happen when the writes take turns.',
    fix: 'Make the check and the write one step: use a lock, a transaction or a unique index.',
  },
  'fails-under-concurrency': {
    severity: 'error',
    title: 'Writes that overlap crash, hang or hit an internal error',
    meaning:
      'Writes that succeed one after another crash, hang or end in a runtime error when they are sent at once.',
    fix: 'Put a lock or a queue around the shared file or connection, and give each temporary file a name of its own.',
  },
  'crossed-answer': {
    severity: 'error',
    title: "Reads that overlap get each other's data",
    meaning:
      "A read that is right alone answers with another's data when they overlap, which in production is another user's.",
    fix: 'Keep what belongs to one call in local variables: not in a module variable, on a shared object or under a cache key that lacks an argument.',
  },
  'write-not-kept': {
    severity: 'error',
    title: 'An acknowledged write has no effect',
    meaning: 'A value, a record or a deletion was acknowledged, and reads show that it was not applied.',
    fix: 'Apply and save the change before acknowledging it. For a declared pair, check "state.pairs" too.',
  },
  'collateral-loss': {
    severity: 'error',
    title: 'A write destroys data that it was not given',
    meaning:
      'A change to one field empties another, an append replaces what was there, a write to one record hits another, or an import of a missing file empties the store.',
    fix: 'Merge the given fields into the stored record, and select that record by a key which no other has.',
  },
  'read-misses-write': {
    severity: 'error',
    title: 'A read does not show what is stored',
    meaning:
      'The write was kept, but this read goes on showing the old value, or does not find the very text that was stored.',
    fix: 'Update or drop caches and indexes on every write.',
  },
  'deleted-still-shown': {
    severity: 'error',
    title: 'A deleted record is still shown',
    meaning: 'One read says that the record is gone, and another shows it as it was.',
    fix: 'Remove the record from every index and cache, or have each read leave out what is marked as deleted.',
  },
  'text-garbled': {
    severity: 'error',
    title: 'Text does not read back as it was written',
    meaning:
      'Plain text reads back whole, but text with quotes, dollar signs, line breaks or multi-byte characters comes back changed.',
    fix: 'Store and return the text as it is given.',
  },
  'text-cut': {
    severity: 'warning',
    title: 'Long text is acknowledged and cut short',
    meaning:
      'Text that the schema allows was acknowledged, but only its start can be read back, and neither the answers nor the declarations say that it was cut.',
    fix: 'Keep the whole text, or declare a maxLength and refuse what is longer.',
  },
  'refused-write-kept': {
    severity: 'error',
    title: 'A refused write changes the data',
    meaning:
      'The call was refused or threw, yet a read shows a change, so the model tries again what has happened.',
    fix: 'Check everything before the first change, or undo the changes on failure.',
  },
  'store-broken': {
    severity: 'error',
    title: 'A write breaks later reads',
    meaning:
      'A read that worked before the write fails after it, so one call takes data away from every later one.',
    fix: 'Validate a record before storing it, encode it for the format that holds it, and replace files atomically.',
  },
  'read-only-writes': {
    severity: 'error',
    title: 'A read-only skill changes the data',
    meaning:
      'Clients run a skill with readOnlyHint without asking the user, and this one changes what reads show or files hold.',
    fix: 'Move the change to a skill of its own, or take readOnlyHint away.',
  },
  'not-idempotent': {
    severity: 'error',
    title: 'An idempotent skill has a second effect',
    meaning:
      'Clients repeat a call with idempotentHint when its answer is lost, and repeating this one changes the data again.',
    fix: 'Make a repeat change nothing, or take idempotentHint away.',
  },
  'unconfirmed-change': {
    severity: 'error',
    title: 'A skill acts without its confirmation',
    meaning:
      'The skill has a switch for confirmation or for a dry run, and changes the data when that switch says not to.',
    fix: 'Check the switch before the first change. Only `true` confirms.',
  },
} satisfies Record<string, CodeInfo>

export type Code = keyof typeof codes
