import { escapeRegExp } from '../../harness/evidence/text.ts'

/** `/users/{id}` and `/users/{user_id}` are one path. */
export function withoutParameterNames(item: string): string {
  return item.replace(/\{[^}]*\}/g, '{}')
}

/** Only `*` is special, and it crosses slashes, since the names are such as `GET /users/{id}`. */
export function matchesAny(globs: readonly string[], name: string): boolean {
  return globs.some((glob) => {
    const parts = withoutParameterNames(glob).split('*').map(escapeRegExp)
    return new RegExp(`^${parts.join('.*')}$`).test(withoutParameterNames(name))
  })
}
