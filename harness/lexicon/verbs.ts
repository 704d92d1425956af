import { wordsOf } from '../evidence/text.ts'
import { wordSet } from './concept.ts'

/** What a verb says that a skill does. One verb may say several things: `set` makes a record, or changes it. */
export const verbs = {
  reads: wordSet(`get list read search find show describe count check is has can preview estimate lookup fetch
    query`),
  /** They show data, but may be nouns, or leave a session or a file behind. */
  shows: wordSet(
    'look view recall retrieve peek browse cat ls inspect select exists detail details info load export dump',
  ),
  /** They are seldom nouns. */
  actions:
    wordSet(`get list read fetch find search show update edit delete remove cancel close complete move rename
    lookup look query check describe mark`),
  creates:
    wordSet(`create add new make insert book open start begin register schedule place post save store upload
    submit write put set append record log remember reserve enqueue init hold draft enrol enroll subscribe upsert raise`),
  updates: wordSet('update edit modify patch change rename set'),
  appends: wordSet('append prepend'),
  overwrites: wordSet('put save write store upsert'),
  saves: wordSet('save commit flush persist'),
  deletes: wordSet('delete remove erase destroy forget'),
  finishes: wordSet('complete finish close cancel resolve approve archive pin publish'),
  changes:
    wordSet(`update edit patch modify change replace rename move copy mark complete finish close reopen toggle
    archive restore assign tag untag pin unpin star like rate increment increase decrement decrease deposit withdraw
    adjust pop dequeue take claim consume run execute import undo push vote forget approve reject reply enable disable`),
  /** What cannot be undone. */
  destroys:
    wordSet(`delete remove rm drop destroy erase wipe purge truncate clear reset kill terminate revoke cancel
    overwrite uninstall unlink ban send pay charge refund transfer deploy exec shutdown reboot clean cleanup prune flush
    empty discard`),
  judges: wordSet('validate lint verify test is diagnose explain ping health tail'),
}

/** Each line is an English verb, then the Chinese for it, in characters and in pinyin. */
const glossary = new Map(
  `get 获取 取得 huoqu
  query 查询 chaxun
  show 查看 显示 chakan
  list 列出 liechu
  read 读取 duqu
  search 搜索 检索 查找 sousuo chazhao
  count 统计 tongji
  check 检查 jiancha
  validate 校验 验证 jiaoyan yanzheng
  create 创建 新建 chuangjian xinjian
  add 添加 新增 tianjia xinzeng
  book 预订 预约 yuding yuyue
  submit 提交 tijiao
  save 保存 baocun
  write 写入 xieru
  set 设置 shezhi
  append 追加 zhuijia
  update 更新 修改 编辑 gengxin xiugai bianji
  rename 重命名 chongmingming
  move 移动 yidong
  delete 删除 移除 shanchu yichu
  clear 清空 清除 qingkong qingchu
  reset 重置 chongzhi
  cancel 取消 quxiao
  complete 完成 wancheng
  close 关闭 guanbi
  send 发送 fasong
  pay 支付 zhifu
  refund 退款 tuikuan`
    .split('\n')
    .flatMap((line) => {
      const [english = '', ...chinese] = line.trim().split(' ')
      return chinese.map((word) => [word, english] as const)
    }),
)
const chineseVerb = new RegExp(
  `(${[...glossary.keys()].filter((word) => /\P{ASCII}/u.test(word)).join('|')})`,
)

export const isVerb = (word: string): boolean => Object.values(verbs).some((kind) => kind.has(word))

/** The words of a name, with its Chinese verbs in English. */
export function wordsOfName(name: string): string[] {
  return wordsOf(name)
    .flatMap((word) => word.split(chineseVerb))
    .filter(Boolean)
    .map((word) => glossary.get(word) ?? word)
}

/** The verb with which a description opens. Chinese puts what it goes by first, as in 按编号删除订单. */
export function openingVerb(description: string): string | undefined {
  const chinese = chineseVerb.exec(/^[^，。；,.\n]{0,16}/.exec(description)?.[0] ?? '')?.[0]
  if (chinese) return glossary.get(chinese)
  // "Records" and "Lists" may be nouns, but not before an article.
  const word = /^\s*([a-z]+) (?:an?|the|all|one)\b/i.exec(description)?.[1]?.toLowerCase() ?? ''
  return [word, word.replace(/s$/, ''), word.replace(/es$/, '')].find(isVerb)
}

/** The verb and the noun with which a description opens: "Adds a note." gives add and note. */
export function openingWords(description: string): string[] | undefined {
  const verb = openingVerb(description) ?? /^[a-z]+/i.exec(description)?.[0].toLowerCase()
  const english = /^\s*\w+ (?:an?|the|all|one) (?:new |existing )?(\w+)/i
    .exec(description)?.[1]
    ?.toLowerCase()
  const chinese = /^(?:一[个条项篇份]|所有|全部)?(\p{sc=Han}{2})/u.exec(
    description.split(chineseVerb)[2] ?? '',
  )?.[1]
  const noun = english ?? chinese
  return verb && noun ? [verb, noun] : undefined
}
