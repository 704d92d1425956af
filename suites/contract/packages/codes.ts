import type { CodeInfo } from '../../../harness/core/finding.ts'

export const packageCodes = {
  'invalid-manifest': {
    severity: 'error',
    title: "A package's manifest is missing or malformed",
    meaning: 'Whatever installs the package reads its name, version, keys and skills from manifest.json.',
    fix: 'Give manifest.json a name, a version and tools, and make agent_compatibility and required_api_keys lists.',
  },
  'package-does-not-load': {
    severity: 'error',
    title: "A package's code does not load",
    meaning: 'None of what the file holds can be used, and none of it was checked.',
    fix: 'Correct the error that the finding quotes. A tool file exports tools and execute(name, args).',
  },
  'manifest-mismatch': {
    severity: 'error',
    title: 'The manifest and the code declare different skills',
    meaning:
      'A skill that only the manifest has cannot be called. One that only the code has escapes review.',
    fix: 'Declare the same skills, with the same parameters, in both.',
  },
  'missing-bridge': {
    severity: 'error',
    title: 'A package lacks a required bridge',
    meaning: 'Its skills cannot be served on that platform.',
    fix: 'Export a function for the platform from bridge.js, or take the platform out of "requiredBridges".',
  },
  'key-in-source': {
    severity: 'error',
    title: 'A key is written in the source',
    meaning: 'Everyone who installs the package gets the key.',
    fix: 'Revoke the key, and read its successor from an environment variable.',
  },
  'missing-key-unclear': {
    severity: 'error',
    title: 'A missing key does not give a clear refusal',
    meaning: 'It is the first thing that goes wrong after an install, and nobody is told what to set.',
    fix: 'Check for the key at the start of the handler, and return a refusal that names it.',
  },
  'invalid-frontmatter': {
    severity: 'error',
    title: 'The frontmatter of SKILL.md breaks the Agent Skills specification',
    meaning: 'Agents find a skill by its frontmatter, and pass over or reject one that they cannot read.',
    fix: 'Correct the field that the finding names. The rules are at https://agentskills.io/specification.',
  },
  'broken-reference': {
    severity: 'error',
    title: 'SKILL.md refers to a file that is not there',
    meaning: 'The agent is told to read or run it, and fails halfway through the task.',
    fix: 'Add the file, or correct the path. Paths start from the folder of SKILL.md, and letter case counts.',
  },
  'oversized-instructions': {
    severity: 'warning',
    title: 'SKILL.md is longer than the specification advises',
    meaning: "All of it enters the model's context whenever the skill is used.",
    fix: 'Keep it under 500 lines and 5,000 tokens, and move the detail to files in references/.',
  },
} satisfies Record<string, CodeInfo>
