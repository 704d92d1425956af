/** The configured language model. */
export interface Model {
  readonly name: string
}
