// What belongs in a log, and is written alike whatever language a library speaks.

export const internals: Record<string, RegExp> = {
  'a query':
    /\b(?:SELECT\s[^\n]{1,200}?\sFROM\s+\S+|INSERT INTO\s+\S+|UPDATE\s+\S+\s+SET\b|DELETE FROM\s+\S+)|\bselect (?:\*|[\w, ]{1,80}) from \w+ where \w+ ?=/g,
  'a connection string':
    /\b(?:postgres(?:ql)?|mysql|mongodb(?:\+srv)?|rediss?|amqps?|jdbc:\w+):\/\/[^\s"']+/g,
  'a credential':
    /\b(?:sk|ghp|gho|xox[abp]|glpat)[-_][\w-]{16,}|\bAKIA[A-Z\d]{16}|\beyJ[\w-]{10,}\.[\w-]{10,}|\bBearer (?=\S{0,200}\d)[\w.~+/-]{16,}|\b(?:password|api_?key|secret|token)=[^\s&"'*<[]{6,}/gi,
  'an internal host':
    /\b(?:10\.\d{1,3}|127\.\d{1,3}|192\.168|172\.(?:1[6-9]|2\d|3[01]))\.\d{1,3}\.\d{1,3}\b|\b\d{1,3}(?:\.\d{1,3}){3}:\d{2,5}|\blocalhost:\d+|\b[a-z][\w-]{0,62}\.(?:internal|corp|lan|svc|cluster\.local)\b(?![\w-])|\b[a-z][\w.-]{0,80}:(?:5432|3306|6379|27017|9200)\b|ConnectionPool\(host=[^,]{1,100}/g,
  'a place in the source': /\b[\w/-]{1,100}\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|php)(?::|,? line )\d+/g,
  'a server path':
    /(?<![\w./:~-])(?:file:\/\/)?\/(?:home|Users|root|usr|var|etc|srv|opt|app|mnt|tmp|data|private|workspace)\/[\w.@/-]+|(?<![\w./:~-])(?:\/[\w.@-]+){2,12}\.(?:[cm]?[jt]s|py|rb|go|java|php|db|sqlite3?|env|pem)\b|\b[A-Z]:\\+[\w.\\-]{4,}/g,
}

export const nameOfException =
  /\b(?:(?:Type|Range|Syntax|Value|Runtime|OS|IO|Assertion|Axios|Fetch|Operational)Error|[A-Z]\w{2,40}Exception)\b|\bpanic: |\bassertion fail|\bSegmentation fault|\bE(?:CONN[A-Z]+|TIMEDOUT|NOTFOUND|ACCES)\b|\[object Object\]/

export const publicHost = /\bhttps?:\/\/[^\s"']+|\b(?:[a-z\d-]{1,63}\.){2,6}(?:com|net|org|io|dev|cloud)\b/
