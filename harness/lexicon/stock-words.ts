import { wordSet, anyOf } from './concept.ts'

const englishGrammar = `
  the an is are was were be been being has have had not this that these those it its of to for from with at by on
  and or but than then as if when while your you our we my there here please must should can cannot could would will
  may do does did t s e g ll re ve didn couldn doesn isn wasn don won too very some something any all again now`

const englishFailure = `
  error errors err exception invalid bad wrong failed failure fail fails went occurred happened unexpected unknown
  internal problem issue oops whoops sorry unable try later check fix correct incorrect valid validation validate
  input inputs argument arguments args parameter parameters param params request value values field fields data body
  payload provided given supplied passed sent received got rejected refused denied accepted acceptable allowed illegal
  malformed unsupported unprocessable entity tool skill function call calling executing execution execute operation
  process processing complete completed perform handle run running work ok success false true null none undefined nope
  code status http general generic one more didnt right quite look looks seems schema`

const englishRules = `
  ensure make sure enter specify provide use contained exactly required missing expected expects need needs empty blank least most minimum maximum min max between greater less
  equal exceed exceeds fewer shorter longer small big large short long low high many few above below under over out
  outside range length limit size contain contains match matches pattern format type string number integer int float
  boolean array list object property properties additional option options enum positive negative non only up within
  character characters chars item items element elements second seconds minute minutes hour hours day days byte bytes`

const englishOutage = `
  incomplete assertion fault down unavailable unreachable found timed timeout rate limited upstream gateway socket hang connection network response
  unauthorized unauthorised forbidden expired terminated aborted fetch requests busy temporarily`

const otherFailure = `
  incorrecta incorrecto a de la el le les los las un une una um uma o os die der das ein eine il lo di ha se est ist es y e et und ne pas no
  non não nicht algo salió mal entrada entradas inválida inválido inválidos válida válido válidos parámetro parámetros
  argumento argumentos datos valor solicitud ocurrió ocurrido producido fallo erro deu errado ocorreu falha dados
  parâmetro parâmetros erreur entrée invalide invalides valide paramètre paramètres données valeur requête survenue
  produite échec saisie fehler ungültig ungültige ungültiger ungültiges eingabe wert anfrage aufgetreten etwas
  schiefgelaufen fehlgeschlagen errore valido valida validi qualcosa andato storto fout ongeldige invoer błąd
  ошибка произошла неверный неверные неверное некорректный некорректные ввод данные параметр параметры значение
  что то пошло не так`

/** Words that could stand in any error message, and so name no field and no cause. */
export const stockWords = wordSet(`${englishGrammar} ${englishFailure} ${englishRules} ${otherFailure}`)

/** The same for scripts that put no spaces between words. */
export const stockPhrases = new RegExp(
  anyOf(
    /参数|參數|输入|輸入|请求|請求|数据|操作|调用|执行|校验|验证|错误|錯誤|出错|有误|无效|無效|非法|不合法|不正确|失败|失敗|异常|未知|发生|出现|问题|抱歉|缺少|必填项?|不能为空|字段|格式|请|检查|重试|稍后|再试/u,
    /エラー|入力|パラメータ|引数|リクエスト|無効|不正|発生|問題|しました|です|[がはのなにを]/u,
    /오류[가]?|입력[이]?|잘못된|잘못되었습니다|발생했습니다|실패(?:했습니다)?|요청|입니다|[了的值]/u,
  ).source,
  'gu',
)

/** Words by which a message is known to be English. Those that other languages share are left out. */
export const englishWords = new Set(
  [...wordSet(`${englishGrammar} ${englishFailure} ${englishRules} ${englishOutage}`)].filter(
    (word) =>
      !wordSet('an as on do e s t g re we my was will error data format limit code status http').has(word),
  ),
)

/** Words with which a description can say nothing that a name does not. */
export const fillingWords =
  wordSet(`a an the one this that it its is are be of to by for from with in and or given
  specified existing optional id name title text value field record item result return number maximum max many how
  page per filter sort order whether default matching detail permanently true`)

export const fillingPhrases =
  /根据|按照?|指定|已有|现有|可选|一[个条项篇份]|编号|名称|标题|内容|记录|结果|返回|数量|条数|最[多大]|每页|页码|筛选|过滤|排序|是否|默认|信息|详情|列表|永久|[的个要该和或]/g

/** The terms of a description that was never really written. */
export const vagueWords = wordSet(`
  a an the this that it its to of for and or with in on is be some any various use used using do doe done thing
  stuff something tool function skill helper utility handle handler process perform run execute operation action
  task data input output result request general generic misc miscellaneous todo tbd fixme description here
  goe no none given needed when work lorem ipsum`)

export const vaguePhrases =
  /这是|一个|用[于来]|工具|函数|技能|处理|执行|操作|任务|数据|通用|相关|待补充|暂无|描述|的/g
