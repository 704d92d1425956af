import { jsonrepair } from 'jsonrepair'

/** @type {(text: string) => unknown} */
export const parse = (text) => JSON.parse(jsonrepair(text))
