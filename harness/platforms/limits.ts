/** How much of something a message has, how much the platform takes, and what it is: "fields in an embed". */
export type Measure = [size: number, limit: number, what: string]

export function characters(text: unknown): number {
  return typeof text === 'string' ? [...text].length : 0
}

/** Why a message is turned down, if it is. Both complete "The message …". */
export function refusal(
  flaw: string | undefined,
  excess: string | undefined,
): { rejection?: string; isTooLong: boolean } {
  return { rejection: excess ?? flaw, isTooLong: excess !== undefined }
}

/** The first limit that is passed. Completes "The message …". */
export function excessOf(measures: Measure[]): string | undefined {
  const passed = measures.find(([size, limit]) => size > limit)
  return passed && `has ${passed[0]} ${passed[2]}, where the limit is ${passed[1]}`
}
