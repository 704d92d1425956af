export { parse } from 'best-effort-json-parser'
