import type { Call } from '../../core/call.ts'
import type { JsonObject } from '../../core/json.ts'
import { serial } from '../ids.ts'

/** What the stand-in model does next. */
export type ModelTurn =
  | { kind: 'call'; id: string; name: string; arguments: string }
  | { kind: 'say'; text: string }

/** One call that the model is to make. Its `prompt` is plain enough to survive any platform. */
export interface ScriptedCall {
  prompt: string
  call: Call
  /** The tool's result as the app gave it to the model, which repeats it as its answer. */
  result?: string
}

/** Decides what the stand-in model answers: it calls the cued skill, then repeats the result. */
export class Script {
  readonly #cues = new Map<string, ScriptedCall>()

  async cued<Result>(call: Call, work: (cue: ScriptedCall) => Promise<Result>): Promise<Result> {
    const cue = { prompt: `skillgate${serial()}`, call }
    this.#cues.set(cue.prompt, cue)
    try {
      return await work(cue)
    } finally {
      this.#cues.delete(cue.prompt)
    }
  }

  /** `resultOf` finds the result of a tool call in the request, whose history may hold earlier cues too. */
  next(request: JsonObject, resultOf: (callId: string) => string | undefined): ModelTurn {
    const prompts = JSON.stringify(request).match(/skillgate\d{16}/g) ?? []
    const cue = prompts.map((prompt) => this.#cues.get(prompt)).findLast(Boolean)
    if (!cue) return { kind: 'say', text: 'OK' }
    const id = `call_${cue.prompt}`
    cue.result = resultOf(id)
    if (cue.result !== undefined) return { kind: 'say', text: cue.result }
    return { kind: 'call', id, name: cue.call.skill, arguments: JSON.stringify(cue.call.args) }
  }
}
