import { fileURLToPath } from 'node:url'
import threads, { type WorkerOptions } from 'node:worker_threads'

/** `--import` does not reach a worker that is started from a string of code, but `--require` does. */
export function preloadIntoEvalWorkers(preloadUrl: string): void {
  const NODE_OPTIONS = `--require ${JSON.stringify(fileURLToPath(preloadUrl))}`
  threads.Worker = class Worker extends threads.Worker {
    constructor(source: string | URL, options: WorkerOptions = {}) {
      const inherits = options.eval && options.env === undefined && process.features.require_module
      super(source, inherits ? { ...options, env: { ...process.env, NODE_OPTIONS } } : options)
    }
  }
}
