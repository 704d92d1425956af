// Messages of Node and its modules that skillgate reads about its own work.

export const jsonPosition = /at position (\d+)/

/** Captures the token and the text around it. */
export const jsonToken = /^Unexpected token '(.)', (?:\.\.\.)?"(.*)"(?:\.\.\.)? is not/s

export const jsonWhereabouts = / (?:in JSON )?at position.*|, (?:\.\.\.)?".*/s

export const missingModule = /Cannot find (?:module|package) '([^']*)'/

export const unknownOption = /^Unknown option '(.+?)'/
