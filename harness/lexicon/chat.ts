import { concept } from './concept.ts'

/** A whole message that only asks for patience. */
export const workingOnIt = concept({
  en: /^[^\p{L}\d]*(?::\w+: *)?(?:working on it|on it|one moment|please wait|hang on|just a (?:moment|sec(?:ond)?))[^\p{L}\d]*$|^\W*(?::\w+: *)?(?:working|thinking|processing|running|loading|looking|checking|got it)\b[^\n]{0,60}(?:…|\.\.\.)\W*$/iu,
  zh: /^[^\p{L}\d]*(?::\w+: *)?(?:(?:收到|好的)[，,]\s*)?(?:(?:(?:正在\p{L}{1,12}|\p{L}{2,6}中)[，,…. ]*)?请?稍[候等]\p{L}{0,2}|(?:正在\p{L}{1,12}|(?:处理|查询|思考|加载|生成|执行)中)(?:…|\.\.\.|。。。))[^\p{L}\d]*$/u,
})
