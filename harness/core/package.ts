/** What was read from one skill package or SKILL.md folder, for `contract` to judge. */
export interface PackageAudit {
  name: string
  folder: string
}
