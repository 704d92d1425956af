import type { Command } from '../command.ts'
import { acceptCommand } from './accept.ts'
import { doctorCommand } from './doctor.ts'
import { draftPromptsCommand } from './draft-prompts.ts'
import { explainCommand } from './explain.ts'
import { exportLoadCommand } from './export-load.ts'
import { fuzzCommand } from './fuzz.ts'
import { gradeCommand } from './grade.ts'
import { initCommand } from './init.ts'
import { inspectCommand } from './inspect.ts'
import { lockCommand } from './lock.ts'
import { mergeCommand } from './merge.ts'
import { recordCommand } from './record.ts'
import { replayCommand } from './replay.ts'
import { runCommand } from './run.ts'
import { saveCasesCommand } from './save-cases.ts'
import { snapshotCommand } from './snapshot.ts'

/** In the order in which `--help` lists them. */
export const commands: readonly Command[] = [
  runCommand,
  snapshotCommand,
  initCommand,
  doctorCommand,
  inspectCommand,
  replayCommand,
  explainCommand,
  acceptCommand,
  saveCasesCommand,
  lockCommand,
  recordCommand,
  fuzzCommand,
  gradeCommand,
  draftPromptsCommand,
  exportLoadCommand,
  mergeCommand,
]
