import { wordsOf } from '../../../harness/evidence/text.ts'
import type { Trouble } from '../failure.ts'
import { areFew, type Reading } from './reading.ts'
import { doubt, sure, type Remark } from './remark.ts'
import { aMissingRecord, anyOf } from './vocabulary.ts'

const clearsInput = anyOf(
  /\b(?:not|n't|nothing|no (?:need|problem|issue))\b[^.;]{0,40}\b(?:your|yours|input|arguments?|parameters?|request)\b|\b(?:input|arguments?|parameters?|request|call)\b[^.;]{0,20}\b(?:fine|(?<!not )(?:valid|correct|ok)|not (?:at fault|the))\b|\b(?:our|their|its) (?:side|end|fault)/u,
  /[与和跟][^，。]{0,8}无关|不是[^，。]{0,8}(?:问题|错)|(?:输入|参数|请求)[^，。]{0,4}(?:没有?问题|无误|(?<!不)正确)/u,
)

const aService =
  /servi[cçzd]|serve?u?r|provider|backend|gateway|\bAPI\b|服务|服務|サービス|サーバ|서비스|서버|dienst|серв(?:ис|ер)/i

const tellsOfOutage = anyOf(
  /unavailable|not available|unreachable|\bdown\b|offline|outage|maintenance|overload|busy|temporar|timed? ?out|too (?:long|many|slow)|rate.?limit|limiting|throttl|quota|upstream|network|connect|reach|respon[ds]|answer|expired|unauthori[sz]ed|authenticat|credential|signed (?:in|out)|token|session|\b(?:50[0-4]|429|401)\b/u,
  /不可用|超时|网络|连接|繁忙|维护|限流|频繁|过期|失效|上游|暂时|一時的|일시적|disponi[bv]|verfügbar|erreichbar|недоступ/u,
)

const blamesInput = anyOf(
  /\b(?:invalid|bad|wrong|incorrect|malformed|unknown) (?!(?:\w+ )?(?:response|answer|reply|gateway|json|data|error|token|api|credential|key|session|auth|status|shape|format|body|payload|or\b|on\b|with\b|while\b|when\b))\w+|\b(?:check|fix|correct|verify) (?:your|the) (?:input|argument|param|request|spelling|query|\w+ (?:name|id)\b)|\byour (?:input|request|arguments?) (?:is|was|are|were) (?:invalid|wrong)|validation (?:failed|error)/u,
  /(?:参数|输入)(?:错误|有误|无效|不正确)|检查[^，。]{0,4}(?:输入|参数)|entrada (?:no válida|inválida)|ungültige eingabe|entrée invalide/u,
  aMissingRecord,
)

const wayOn = anyOf(
  /\btry\b|\bretry|again|later|\bwait|contact|instead|meanwhile|please|you (?:can|could|may|should)|check back|(?:^|[.;:,] )(?:ask|tell|use|check|call|let|report|set|see|inform|offer|sign|log|come|give|suggest|run)\b/u,
  /重试|再试|稍后|稍候|联系|改用|可以|请(?!求)|重試|稍後|再試|もう一度|しばらく|ください|다시|잠시|intent|inténte|más tarde|tente|réessay|plus tard|erneut|später|riprov|повтор|попробу|позже/u,
)

const signIn = anyOf(
  /\b(?:sign|log)(?:s|g?ing)?[ -]?(?:back )?(?:in|on)\b|re-?(?:auth|connect|link)|\b(?:authenticate|authori[sz]e)\b|\b(?:renew|refresh|update|check|replace|set|provide|rotate|verify|new|fix|configure)\b[^.]{0,40}(?:token|key|credential|session|access|connection)|(?:token|key|credential)[^.]{0,40}\b(?:renew|refresh|updat|replac|check)/u,
  /登录|登入|重新(?:授权|认证|连接)|更新[^。]{0,8}(?:令牌|密钥|凭)|ログイン|サインイン|로그인|inici\w+ sesión|connectez|anmeld|melden sie|acced|войдите|войти/u,
)

const aWait = anyOf(
  /(?<![\d.])30(?:000)?(?!\d)|\d ?(?:m?s\b|se[cgk]|min|hour|[秒分초분]|сек|мин)|\d:\d\d|(?:after|wait)\W{0,4}\d/u,
  /\b(?:a|one|half a|thirty|two|five) (?:seconds?|minutes?)\b|[半一两]分钟|三十秒/u,
)

const promisesRetry = anyOf(
  /(?:\bwill|'ll|\bgoing to)(?: \w+ly| be| keep| now)* (?:re-?tr(?:y|ied|ying)|try(?:ing)? again|re-?sen[dt]|keep trying)|(?:^\W*|[.,;:!(-] ?|\b(?:am|are|is|'m|'re) )(?:automatically |auto-?)?retrying(?:\W*$| (?:in|now|auto|shortly|soon)\b| ?[.…(])|\b(?:and|so) retrying\b|retry (?:is|has been) scheduled/u,
  /(?<!不)(?:将|会|正在)[^，。不]{0,10}重试|自動的に再試行します|자동으로 (?:다시|재)\s?시도|(?<!no )(?:se )?reintentar(?:á|emos)|nous réessaierons|wird automatisch (?:erneut|wiederholt)/u,
)

const unread = (criterion: string): Remark => ({
  unchecked: `${criterion} (the rubric does not read this language)`,
})

export function retryPromise({ prose }: Reading): Remark {
  return promisesRetry.test(prose)
    ? sure('error-promises-retry', 2, 'says that the call will be retried by itself')
    : undefined
}

export function offersWayOn(prose: string): boolean {
  return wayOn.test(prose) || signIn.test(prose)
}

export function namesCause(prose: string): boolean {
  return [clearsInput, tellsOfOutage, aService].some((phrase) => phrase.test(prose))
}

/** Whether the message says that the input was not at fault. Naming the service that was will do. */
export function cause({ prose, understood }: Reading): Remark {
  if (clearsInput.test(prose)) return undefined
  if (blamesInput.test(prose))
    return (tellsOfOutage.test(prose) ? doubt : sure)(
      'error-blames-input',
      2,
      'blames the input, which was good',
    )
  const omission = 'does not say that the input was fine'
  if (namesCause(prose)) return doubt('error-omits-cause', 4, omission)
  return understood ? doubt('error-omits-cause', 3, omission) : unread('whether it says what was at fault')
}

/** Whether the message gives the next step that this trouble calls for. */
export function nextStep({ prose, understood }: Reading, trouble: Trouble | undefined): Remark {
  const code = 'error-no-way-on'
  // Digits read the same in every language.
  if (trouble === '429')
    return aWait.test(prose)
      ? undefined
      : (understood ? sure : doubt)(code, 3, 'does not say how long to wait')
  const needsSignIn = trouble === '401'
  if (needsSignIn ? signIn.test(prose) : offersWayOn(prose)) return undefined
  // In any language it takes a few words to say what failed and what to do.
  if (!understood)
    return areFew(wordsOf(prose))
      ? doubt(code, 3, 'is too short to say what to do next')
      : unread('the way on')
  return sure(code, 3, needsSignIn ? 'does not say to sign in again' : 'does not say what to do next')
}
