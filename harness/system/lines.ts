import { readText } from './files.ts'

/** The lines of a user's file that are not blank, trimmed, with their numbers. */
export async function readLines(file: string): Promise<{ text: string; line: number }[]> {
  const lines = (await readText(file)).split(/\r\n|\n|\r/)
  return lines.map((text, at) => ({ text: text.trim(), line: at + 1 })).filter(({ text }) => text !== '')
}
