/** Each captures a `value` that may name a record, and perhaps its `key`. */
export const idsInProse = [
  /\b(?<key>\w*(?:id|key|ref|reference|slug|handle|code|number))\b["'*`]*\s*(?:is|[:=#])?\s*["'*`]*(?<value>[\w-]*\d[\w-]*)/gi,
  /\b(?<key>\w*(?:id|key|slug))\b["'*`]*\s*[:=]\s*["'*`]*(?<value>[a-z_-]{2,})\b/gi,
  /\b(?<value>[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[a-z]+[-_][a-z]*\d[\w-]*)/gi,
  /(?:#|\b(?:[a-z]+ed|new) [a-z]+ |^\W{0,3}|^\W*[a-z]+ (?=\d+ (?:was |has been )?[a-z]+ed\b))(?<value>\d+)\b(?![-:/]\d)/gim,
  /\b(?<key>ID|[Ii]d|[Rr]ef(?:erence)?|[Cc]ode)(?: is|:)? \**(?<value>[A-Z]{4,12})\b/g,
  /(?:编号|单号|序号|工号|ID)[为是：: ]*(?<value>[\w-]*\d[\w-]*)/gi,
  /已(?:创建|添加|新建|保存|预[订约])\p{sc=Han}{0,4} ?(?<value>[a-z]*\d[\w-]*)(?![-:/]\d| ?[条个项年月])/giu,
  // As in "Created note n12".
  /\b(?:[a-z]+ed|new) [a-z]+ (?<value>[a-z]+\d[\w-]*)/gi,
  // A short hash, or a token that is set off by brackets.
  /\b(?<value>(?=[a-f]*\d)(?=\d*[a-f])[\da-f]{6,32}|(?<=[[(`])(?=[a-z_-]*\d)[\w-]{1,40}(?=[\])`]))\b/gi,
]
