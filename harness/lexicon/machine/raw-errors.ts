// Wording that only a runtime, a database or a shell uses, so that it is known however it was wrapped.
import { anyOf } from '../concept.ts'

const javascript = anyOf(
  /TypeError: (?:Invalid URL|fetch failed|Failed to parse URL)|(?:^|": ?")fetch failed(?:$|")/,
  /Cannot (?:read|set) propert(?:y|ies) (?:of (?:undefined|null)|'[^']*' of (?:undefined|null))(?: \((?:reading|setting) [^)]{0,80}\))?/,
  /Cannot destructure property|Cannot convert (?:undefined or null to object|object to primitive value|a (?:Symbol|BigInt) value|\S{1,80} to a BigInt)/,
  /Cannot use 'in' operator|Cannot create property '|Cannot assign to read only property|Cannot mix BigInt|Cannot access '\w+' before initialization/,
  /[\w$)\]] is not (?:a function|a constructor|(?:async )?iterable)\b(?! (?!or its|\(|at ))/,
  /ReferenceError: \S+ is not defined|(?:^|": ?"|Error: )[A-Za-z_$][\w$]* is not defined(?:$|")/,
  /Maximum call stack size exceeded|Invalid (?:array|string|typed array) length|Invalid count value|Invalid time value|Invalid code point/,
  /Array buffer allocation failed|Reduce of empty array with no initial value|Assignment to constant variable|URI malformed/,
  /to(?:Fixed|Precision|Exponential|String)\(\) (?:digits |radix )?argument must be|cannot be converted to a BigInt|Do not know how to serialize a BigInt/,
  /Converting circular structure to JSON|RangeError: Division by zero|called on (?:null or undefined|incompatible receiver)|(?:Digits|timeStyle|dateStyle) value is out of range/,
  /Invalid regular expression: \/|Incorrect locale information provided|Invalid time zone specified: /,
  /Unexpected end of JSON input|Unexpected token [^]{0,80}is not valid JSON|" is not valid JSON|(?:in|after) JSON at position \d+/,
  /The "[\w.[\]]+" (?:argument|property) must be (?:of type|an instance of)|The argument '\w+' must be|The value of "\w+" is out of range|\bERR_(?:INVALID_ARG_\w+|OUT_OF_RANGE|UNESCAPED_CHARACTERS|INVALID_CHAR)\b/,
  /Cannot convert argument to a ByteString|Request path contains unescaped characters|Invalid character in header content/,
  /BigInt because it is not an integer|Invalid value used (?:as weak map key|in weak set)|Cannot (?:add|delete|redefine) property[: ]|Cannot set property \w+ of #</,
  /Provided value cannot be bound to SQLite|Map maximum size exceeded|Set maximum size exceeded|Cyclic __proto__ value|Immutable prototype object|Cannot create a string longer than/,
  /\b(?:SyntaxError: (?:Unexpected|Invalid or unexpected|missing \))|ReferenceError: )/,
)

const python = anyOf(
  // A KeyError says nothing but the key.
  /^Error (?:executing|calling) tool '?[\w.-]+'?: '[^'"\\\s]*'$/,
  /'[\w.]+' object (?:has no attribute|is not (?:subscriptable|iterable|callable)|does not support item|cannot be interpreted as an integer)/,
  /unsupported operand type\(s\)|can only concatenate \w+ \(not|not supported between instances of|unhashable type: |bad operand type for/,
  /\b(?:list|string|tuple)(?: assignment)? index out of range|\b(?:list|string|tuple) indices must be integers|pop from (?:an )?empty \w+/,
  /invalid literal for int\(\)|could not convert string to float|cannot convert float (?:NaN|infinity) to integer|int\(\) argument must be|float\(\) argument must be/,
  /\b(?:float|integer) (?:floor )?(?:division|modulo)(?: or modulo)? by zero|(?:^|Error: |tool '?\w+'?: )division by zero(?:$|")|math (?:domain|range) error/,
  /maximum recursion depth exceeded|(?:too many|not enough) values to unpack|object of type '\w+' has no len\(\)|argument of type '\w+' is not iterable/,
  /(?:min|max)\(\) (?:arg is an empty sequence|iterable argument is empty)|codec can't (?:en|de)code|is not JSON serializable|embedded null byte/,
  /int too (?:large|big) to convert|too large to convert to (?:C|float)|cannot fit 'int' into an index|date value out of range|Numerical result out of range/,
  /can't (?:compare|subtract) offset-naive and offset-aware|expected string or bytes-like object|can't multiply sequence by non-int|argument after \*\* must be a mapping/,
  /(?:unterminated (?:character set|subpattern)|nothing to repeat|unbalanced parenthesis|multiple repeat|bad escape[^\n]{0,30}|bad character range[^\n]{0,30}) at position \d+/,
  /Expecting (?:value|property name[^:]{0,40}|'.' delimiter): line \d+ column \d+|generator didn't (?:stop|yield)|cannot reuse already awaited coroutine|cannot access local variable|referenced before assignment/,
  /Single '[{}]' encountered in format string|Replacement index \d+ out of range|not (?:all|enough) arguments (?:converted during string formatting|for format string)/,
  /(?:module|type object) '[\w.]+' has no attribute|cannot import name '\w+' from|No module named '/,
  /sequence item \d+: expected str instance|list\.(?:remove|index)\(x\): x not in list|range\(\) arg 3 must not be zero|slice (?:step cannot be zero|indices must be integers)|negative shift count/,
  /empty range (?:for|in) randrange|Sample larger than population|Cannot choose from an empty sequence|dictionary (?:changed size during iteration|update sequence element)/,
  /<class 'decimal\.\w+'>|Exceeds the limit \(\d+ digits\)|Result too large'\)|integer division result too large|signed integer is (?:greater|less) than|must have magnitude <= 999999999|timestamp out of range for platform/,
  /Unknown format code '.' for object|Invalid format specifier|unsupported format (?:string passed to|character ')|Invalid placeholder in string: line|expected '\}' before end of string|unexpected '\{' in field name/,
  /cannot unpack non-iterable|a bytes-like object is required|\(\) argument (?:\d )?must be str, not|must be real number, not|doesn't define __\w+__ method|'in <string>' requires string|the JSON object must be str/,
  /(?:invalid group reference \d+|unknown extension \S+|missing \), unterminated \w+|min repeat greater than max repeat) at position \d+|(?:Unterminated string starting at|Extra data|Invalid control character at|Invalid \\+escape): line \d+ column/,
  /\(<string>, line \d+\)|(?:^|: |")name '\w+' is not defined|ord\(\) expected a character|chr\(\) arg not in range|cannot be raised to a negative power|\bmodulo by zero/,
  /\b(?:KeyError|IndexError|AttributeError|NameError|ZeroDivisionError|OverflowError|UnboundLocalError|RecursionError|MemoryError|StopIteration|UnicodeEncodeError|UnicodeDecodeError)(?:: |\()/,
)

const otherRuntimes = anyOf(
  /runtime error: (?:index out of range|invalid memory address|slice bounds|integer divide)|interface conversion: interface/,
  /invalid character '.{1,6}' looking for beginning of (?:value|object key)|unexpected end of JSON input/,
  /java\.lang\.\w+(?:Exception|Error)\b|System\.(?:NullReference|IndexOutOfRange|InvalidCast)Exception|Object reference not set to an instance/,
  /panicked at |called `(?:Option|Result)::unwrap\(\)`|undefined method [`']\S+' for /,
)

const database = anyOf(
  /\bSQLITE_[A-Z]{4,}|sqlite3\.\w+Error|near \\?"[^]{0,60}?": syntax error|unrecognized token: |fts5: syntax error|no such (?:table|column): (?![^\n]{0,80}\. [A-Z])/,
  /You can only execute one statement at a time|Incorrect number of bindings|LIKE or GLOB pattern too complex|the query contains a null character|too many SQL variables|objects created in a thread can only|\d+ values for \d+ columns|ORDER BY term out of range/,
  /(?:UNIQUE|NOT NULL|CHECK|FOREIGN KEY) constraint failed|Error binding parameter|SQLite3 can only bind|too large to convert to SQLite|datatype mismatch\b/,
  /syntax error at (?:or near|end of input)|unterminated quoted (?:string|identifier) at or near|violates (?:unique|not-null|foreign key|check) constraint|invalid input syntax for (?:type )?\w+/,
  /relation \\?"[\w.]+\\?" does not exist|password authentication failed for user|deadlock detected|current transaction is aborted/,
  // PostgreSQL in Chinese, in its older and its newer translation.
  /语法错误[ ，]?(?:位置)?在 ?(?:\\?["“]|输入的?末尾)|未(?:结束|终止)的(?:引[用号]字符串|带引号标识符)|违反了?(?:唯一|非空|外键|检查)约束/,
  /无效的(?:类型 \w+ |\S{1,8}类型)输入语法|类型 [\w ]+ 的输入语法无效|对于(?:可变)?字符类型来说，值太长|值过长，无法存入 character|编码字节顺序|的字节序列无效/,
  /关系 \\?"[\w.]+\\?" 不存在|(?:Password |的密码)认证失败|检测到死锁|当前事务(?:已中止|被终止)/,
  /value too long for type character|invalid byte sequence for encoding|psycopg2?\.\w+|sqlalchemy\.exc\.|SQLSTATE\[/,
  /You have an error in your SQL syntax|\bER_[A-Z]{3,}_[A-Z_]+\b|\bORA-\d{5}|Unclosed quotation mark after/,
  /E11000 duplicate key|Mongo(?:Server)?Error|Cast to \w+ failed for value|Invalid `prisma\.|WRONGTYPE Operation against a key/,
)

const shell = anyOf(
  /\b(?:ba|da|z)?sh: (?:-c: )?(?:line )?\d+: [^\n]{0,80}|\b(?:ba|z)?sh: [^\n]{1,80}: (?:command )?not found/,
  /Unterminated quoted string|unexpected EOF while looking for matching|syntax error near unexpected token/,
  /Command failed: [^\n]{0,80}|returned non-zero exit status \d+|\bspawn(?:Sync)? \S{0,80} ?(?:ENOENT|E2BIG)/,
)

// File errors are left out: they are about a path that the caller chose.
const system = anyOf(
  /\b(?:connect|read|write|getaddrinfo) E(?:CONNREFUSED|CONNRESET|TIMEDOUT|PIPE|NOTFOUND|AI_AGAIN)\b|\[Errno (?:111|104|-2|-3)\]|\bEMFILE\b/,
)

/**
 * Complaints of the standard libraries about a value. They are readable, so an author may quote one as the reason
 * for a refusal. Alone, they are an exception that nobody expected.
 */
export const complaints = [
  /^Invalid isoformat string|^time data .* does not match format|^unconverted data remains|^day is out of range for month/s,
  /^(?:month|hour|minute|second) must be in \d+\.\.\d+|^year -?\d+ is out of range|^bad month number/,
  /^['"]?No time zone found with key|^ZoneInfo keys (?:must|may not)/,
  /^Incorrect padding$|^Invalid base64-encoded string|^string argument should contain only ASCII|^non-hexadecimal number found/,
  /^\w+ requires at least (?:one|two) data points?$|^no (?:median|mode) for empty data$/,
  /^(?:'.*'|-?\d+) is not in list$|^substring not found$|^empty separator$|^No closing quotation$|^No escaped character$/s,
  /^factorial\(\) (?:not defined for|argument should not)|^invalid width -?\d+ \(must be > 0\)$|^badly formed hexadecimal UUID string$|^unsupported hash type|^unknown encoding: /,
  /^Invalid currency code : |^Digest method not supported$|^Unknown encoding: |^Invalid character$|^The string to be decoded is not correctly encoded/,
]

/** What SDKs and catch-all handlers put before an exception's own words. It tells a caller nothing. */
export const wrapping =
  /^(?:\W{0,3}(?:MCP error -\d+|Error (?:executing|calling|running|in|processing)(?: [\w.'-]+){1,2}|(?:An? )?(?:unexpected |internal |unknown |tool )?(?:error|exception)(?: occurred)?|[A-Z]\w*Error|(?:\w+ ){0,2}failed|Failed to \w+(?: \w+)?|Something went wrong): |\W{0,3}(?:\p{sc=Han}{0,6}(?:失败|出错了?)|(?:发生|出现)?(?:未知|内部|系统)?(?:错误|异常))[:：] ?)+/iu

export const signatures = {
  JavaScript: javascript,
  Python: python,
  runtime: otherRuntimes,
  database,
  shell,
  system,
}

export const stackTrace = anyOf(
  /(?:^|\n|\\n|")\s*at (?:[^\n()]{1,120} \()?(?:file:|node:|\/|[A-Z]:\\|[\w.-]+[/.])[^\n()]{0,300}?:\d+:\d+\)?/,
  /Traceback \(most recent call last\)|File \\?"[^"\n]{1,300}", line \d+, in /,
  /goroutine \d+ \[running\]|\bat [\w$.]{1,200}\(\w+\.(?:java|kt|scala):\d+\)|\.cs:line \d+|\.rb:\d+:in /,
)

/** Captures `column` if it is one, and the name. */
export const missingInDatabase = /^(?:no such (?:table|(column)): |relation \\?")([^\s"\\]*)/

/** The author's words before a reason, unless they say that the value could not be read. */
export const leadsToReason =
  /^(?:Could not|Couldn't|Unable to|Cannot) (?!parse|read|decode|understand)[\w ]{1,40}: |^(?:无法|未能)(?!解析|读取|解码)\S{1,12}[:：] ?/i
