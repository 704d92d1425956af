// Chinese names are read in English, so that each pattern over a name is written once and holds for both.
import { wordsOf } from '../evidence/text.ts'

/** Entries are separated by commas. Each is the English, a colon, and the Chinese in characters and in pinyin. */
function glossaryOf(entries: string): Map<string, string[]> {
  return new Map(
    entries.split(',').flatMap((entry) => {
      const [english = [], chinese = []] = entry.split(':').map((side) => side.trim().split(/\s+/))
      return chinese.map((word) => [word, english] as const)
    }),
  )
}

const verbs = glossaryOf(`
  get: 获取 取得 huoqu, query: 查询 chaxun, show: 查看 显示 chakan, list: 列出 liechu, read: 读取 duqu,
  search: 搜索 检索 查找 sousuo chazhao, count: 统计 tongji, check: 检查 jiancha,
  validate: 校验 验证 jiaoyan yanzheng, create: 创建 新建 chuangjian xinjian, add: 添加 新增 tianjia xinzeng,
  book: 预订 预约 yuding yuyue, submit: 提交 tijiao, save: 保存 baocun, write: 写入 xieru, set: 设置 shezhi,
  append: 追加 zhuijia, update: 更新 修改 编辑 gengxin xiugai bianji, rename: 重命名 chongmingming,
  move: 移动 yidong, copy: 复制 fuzhi, delete: 删除 移除 shanchu yichu, clear: 清空 清除 qingkong qingchu,
  reset: 重置 chongzhi, cancel: 取消 quxiao, complete: 完成 wancheng, close: 关闭 guanbi, send: 发送 fasong,
  pay: 支付 zhifu, refund: 退款 tuikuan`)

/** No noun is glossed by a word that is also a verb, such as "record", since Chinese may put it first in a name. */
const nouns = glossaryOf(`
  id: 号 编号 单号 工号 学号 标识 标识符 bianhao, key: 键,
  name: 名 名称 名字 姓名 mingcheng xingming, title: 标题 biaoti, subject: 主题, content: 内容 neirong, body: 正文,
  text: 文本, message: 消息, description: 描述, note: 笔记 备注 beizhu, comment: 评论, summary: 摘要, reason: 原因 理由,
  label: 标签, keyword: 关键词 关键字 搜索词 guanjianci, template: 模板, format: 格式, version: 版本 版本号,
  user: 用户 yonghu, account: 账号 账户, order: 订单 dingdan, order id: dingdanhao, ticket: 工单, task: 任务 renwu,
  project: 项目, product: 商品 产品, customer: 客户, session: 会话, parent: 父级 上级,
  file: 文件 wenjian, path: 路径 lujing, folder: 目录 文件夹 mulu, image: 图片 图像 截图,
  sheet: 工作表, workbook: 工作簿, cell: 单元格, table name: 表名, column name: 列名,
  url: 网址 链接 链接地址 网页地址 接口地址 回调地址 wangzhi lianjie, host: 主机 主机地址 域名, port: 端口 端口号,
  email: 邮箱 电子邮件 邮件地址 youxiang, phone: 电话 电话号码 手机 手机号 手机号码 dianhua shouji shoujihao,
  city: 城市 chengshi, location: 地点, address: 地址 住址 dizhi, zip: 邮编 邮政编码, country: 国家,
  latitude: 纬度, longitude: 经度, language: 语言 语种, currency: 货币 币种, colour: 颜色, encoding: 字符集 文件编码,
  date: 日期 riqi, time: 时间 shijian, timestamp: 时间戳, time zone: 时区, birthday: 生日, year: 年份, age: 年龄,
  duration: 时长, interval: 间隔, timeout: 超时 超时时间, wait: 等待, delay: 延迟 延时, sleep: 休眠,
  seconds: 秒 秒数, ms: 毫秒 毫秒数, minutes: 分钟 分钟数,
  start: 开始 起始 kaishi, end: 结束 截止 终止 jieshu, source: 源 来源, target: 目标, destination: 目的地, output: 输出,
  new: 新, old: 旧 原, old text: 原文, replacement: 替换为, category: 分类 类别, type: 类型, mode: 模式, status: 状态,
  author: 作者, position: 位置 序号, page size: 每页条数 每页数量, formatted: 格式化, convert: 转换,
  max: 最大 最多, min: 最小, limit: 条数 上限, page: 页码, offset: 偏移 偏移量, index: 索引 下标, cursor: 游标, line: 行号,
  size: 大小, length: 长度, times: 次数, rows: 行数, width: 宽度, height: 高度, amount: 金额 jine, price: 价格 单价,
  ratio: 比例, threshold: 阈值, probability: 概率, expression: 表达式 算式, formula: 公式, regex: 正则 正则表达式,
  command: 命令, code: 代码, script: 脚本, confirm: 确认 queren, agree: 同意`)

/** Captures the longest word. One of a single character counts only where it is left over, as in 文件名. */
function patternOf(words: Iterable<string>): RegExp {
  const written = [...words].filter((word) => /\P{ASCII}{2}/u.test(word))
  return new RegExp(`(${written.sort((a, b) => b.length - a.length).join('|')})`)
}

const glossary = new Map([...verbs, ...nouns])
const knownWord = patternOf(glossary.keys())
export const chineseVerb = patternOf(verbs.keys())

/** The lower-case words of a name, with the Chinese that we know in English: 订单的编号 gives order and id. */
export function wordsOfName(name: string): string[] {
  return wordsOf(name)
    .flatMap((word) => word.split(knownWord))
    .map((word) => word.replace(/^的|的$/g, ''))
    .flatMap((word) => glossary.get(word) ?? (word || []))
}

/** `wordsOfName` with spaces between them, as the patterns in `meanings.ts` take it. */
export const glossed = ({ name }: { name: string }): string => wordsOfName(name).join(' ')

/** Chinese ends a description's first clause on what the field is, as a name does: 收件人的邮箱，如… is an 邮箱. */
export function labelOf(description: string): string | undefined {
  const clause = description.replace(/[(（][^)）]*[)）]/g, '').split(/[，。；：,;:\n]/)[0]!
  return /\p{sc=Han}/u.test(clause) ? clause.replace(/(?:列表|数组|字符串)?[\s.]*$/, '') : undefined
}
