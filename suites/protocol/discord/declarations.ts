import type { Skill } from '../../../harness/core/skill.ts'
import type { DiscordDriver } from '../../../harness/platforms/discord/driver.ts'
import { maxOptions } from '../../../harness/platforms/discord/encoding.ts'
import { parametersOf } from '../../../harness/platforms/parameters.ts'
import { listOf, textOf } from '../../../harness/schema/reading/keywords.ts'
import type { AppUnderTest } from '../subject.ts'

const maxCommands = 100
const maxChoices = 25
const maxDescriptionLength = 100

function isValidName(name: string): boolean {
  return /^[-_'\p{L}\p{N}\p{sc=Deva}\p{sc=Thai}]{1,32}$/u.test(name) && name === name.toLowerCase()
}

/** What no app can register without another convention. */
function obstacleIn(skill: Skill): string | undefined {
  const names = [...parametersOf(skill).keys()]
  const badName = [skill.name, ...names].find((name) => !isValidName(name))
  if (badName !== undefined)
    return `"${badName}" is no valid name in a slash command, which takes 1 to 32 lower-case letters, digits, "-" and "_".`
  return names.length > maxOptions
    ? `It has ${names.length} fields, and a slash command takes ${maxOptions} options.`
    : undefined
}

/** What an app can cut down as it registers the command. */
function excessIn(skill: Skill): string | undefined {
  if (skill.description.length > maxDescriptionLength)
    return `Its description has ${skill.description.length} characters`
  for (const [name, { shapes }] of parametersOf(skill)) {
    for (const { schema } of shapes) {
      if (listOf(schema.enum).length > maxChoices)
        return `"${name}" has ${listOf(schema.enum).length} choices`
      if (textOf(schema.description).length > maxDescriptionLength)
        return `The description of "${name}" has ${textOf(schema.description).length} characters`
    }
  }
  return undefined
}

export function checkDeclarations(subject: AppUnderTest<DiscordDriver>): void {
  const { context, platform } = subject
  const { encode, model } = context.settings.platforms.discord ?? {}
  if (encode ?? model)
    return subject.notChecked(
      'whether the declarations fit slash commands, as the app has commands of its own',
    )
  const skills = context.skills.filter((skill) => !skill.disabled && platform.serves(skill))
  if (skills.length > maxCommands)
    subject.report(
      'discord-command-invalid',
      `There are ${skills.length} skills, and an app may have ${maxCommands} slash commands.`,
    )

  const toCut: string[] = []
  for (const skill of skills) {
    context.count(1, skill.name)
    const obstacle = obstacleIn(skill)
    const excess = excessIn(skill)
    if (obstacle) subject.report('discord-command-invalid', obstacle, { skill: skill.name })
    else if (excess) toCut.push(`${skill.name}: ${excess}.`)
  }
  if (toCut.length === 0) return
  const limits = `Discord takes descriptions of ${maxDescriptionLength} characters and ${maxChoices} choices`
  context.show({
    kind: 'note',
    text: `${limits}, so the app must shorten these as it registers them. ${toCut.slice(0, 10).join(' ')}`,
  })
}
