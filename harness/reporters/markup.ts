import { printable } from '../evidence/text.ts'

/** XML or HTML that is ready to be written. Any other text is escaped on its way in. */
export class Markup {
  readonly text: string

  constructor(text: string) {
    this.text = text
  }
}

export type Content = Markup | string | number | false | undefined | readonly Content[]

const entities: Record<string, string> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  "'": '&#39;',
}

/** XML forbids control characters, half surrogate pairs and two non-characters, even as entities. */
function escape(text: string): string {
  return printable(text.toWellFormed())
    .replace(/[\ufffe\uffff]/g, '\ufffd')
    .replace(/[&<>"']/g, (mark) => entities[mark] ?? mark)
}

function write(content: Content): string {
  if (content instanceof Markup) return content.text
  if (Array.isArray(content)) return content.map(write).join('')
  return content === false || content === undefined ? '' : escape(String(content))
}

/** A template whose values stay text, in an element and in a quoted attribute alike. */
export function markup(parts: TemplateStringsArray, ...values: Content[]): Markup {
  return new Markup(parts.reduce((text, part, at) => text + write(values[at - 1]) + part))
}
