import type { Command } from '../command.ts'

export const doctorCommand: Command = {
  usage: 'doctor [target] [-- command...]',
  summary: 'Say what is missing and how to get it; calls no skill',
  gate: 'target',
  examples: ['skillgate doctor', 'skillgate doctor ./tools.py'],
  async run({ source }) {
    const { diagnoseProject } = await import('../../adoption/doctor.ts')
    const { hanging, paint } = await import('../../reporters/terminal/style.ts')
    const { terminalHooks } = await import('../hooks.ts')
    const diagnoses = await diagnoseProject(source, terminalHooks())
    const colours = { ok: paint.green, optional: paint.dim, missing: paint.red }
    for (const { status, subject, detail } of diagnoses) {
      process.stdout.write(
        `${colours[status](status.padEnd(9))} ${subject.padEnd(12)} ${hanging(detail, 23)}\n`,
      )
    }
    return diagnoses.some(({ status }) => status === 'missing') ? 2 : 0
  },
}
