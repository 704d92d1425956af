export interface FileChange {
  /** Absolute, as the library sees it. */
  path: string
  change: 'created' | 'modified' | 'deleted'
}

/** What calls leave behind, seen from outside the library. */
export interface Effects {
  /** The files that differ once `work` has run. */
  watch<Result>(work: () => Promise<Result>): Promise<{ result: Result; files: FileChange[] }>
  /** What a file holds, as the library sees it. */
  read(path: string): Buffer | undefined
}
