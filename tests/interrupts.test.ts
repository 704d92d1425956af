import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { packageFile } from '../harness/system/files.ts'
import { bin, project } from './support/gate.ts'

async function started(cwd, ...args) {
  const child = spawn(process.execPath, args, { cwd, stdio: 'ignore' })
  onTestFinished(() => void child.kill('SIGKILL'))
  const exited = once(child, 'exit')
  await vi.waitUntil(() => existsSync(join(cwd, 'ready')), { timeout: 60_000 })
  return { child, exited }
}

const ready = "import fs from 'node:fs'; const note = (text) => fs.writeFileSync('ready', text);"
const system = (name) => JSON.stringify(packageFile(`dist/harness/system/${name}.js`))

test('Ctrl-C ends a config that loops for ever', async () => {
  const cwd = project({ 'skillgate.config.mjs': `${ready} note(''); for (;;);` })
  const { child, exited } = await started(cwd, bin, 'run')
  child.kill('SIGINT')
  expect(await exited).toEqual([null, 'SIGINT'])
})

test("npm's echo of a Ctrl-C is not a second one", async () => {
  const cwd = project({
    'main.mjs': `${ready} import { catchInterrupts } from ${system('interrupts')}
      let now = 0
      performance.now = () => now
      const signal = catchInterrupts()
      process.emit('SIGINT'); now += 30; process.emit('SIGINT')
      note(String(signal.aborted)); now += 2000; process.emit('SIGINT')`,
  })
  const { exited } = await started(cwd, 'main.mjs')
  expect([await exited, readFileSync(join(cwd, 'ready'), 'utf8')]).toEqual([[2, null], 'true'])
})

test('the folders beside {scratch} go with it when skillgate is killed', async () => {
  const cwd = project({
    'scratch/file': '',
    'main.mjs': `${ready} import { folderBeside, startReaper } from ${system('reaper')}
      startReaper('scratch'); note(folderBeside('scratch', 'k6')); process.kill(process.pid, 'SIGKILL')`,
  })
  await (
    await started(cwd, 'main.mjs')
  ).exited
  const folders = ['scratch', readFileSync(join(cwd, 'ready'), 'utf8')]
  await expect
    .poll(() => folders.filter((name) => existsSync(join(cwd, name))), { timeout: 20_000 })
    .toEqual([])
})
