import { execFileSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { project, skillgate } from '../support/gate.ts'
import { fingerprint, runningServer, withoutNamespaces } from '../support/machine.ts'

/** An MCP server that loads nothing of ours, and uses no proxy. */
const source = `package main

import ("bufio"; "encoding/json"; "net"; "os"; "time")

func main() {
	out, in := json.NewEncoder(os.Stdout), bufio.NewScanner(os.Stdin)
	for in.Scan() {
		var message struct { Id any; Method string; Params struct{ Name string } }
		json.Unmarshal(in.Bytes(), &message)
		if message.Id == nil { continue }
		result := map[string]any{}
		switch message.Method {
		case "initialize":
			result = map[string]any{"protocolVersion": "2025-06-18", "capabilities": map[string]any{"tools": result}, "serverInfo": map[string]any{"name": "go", "version": "1"}}
		case "tools/list":
			tools := []any{}
			for _, name := range []string{"wipe", "mail", "upload"} {
				tools = append(tools, map[string]any{"name": name, "description": "Does it.", "inputSchema": map[string]any{"type": "object"}})
			}
			result["tools"] = tools
		case "tools/call":
			address := map[string]string{"mail": os.Getenv("RELAY"), "upload": "192.0.2.1:80"}[message.Params.Name]
			if address == "" {
				os.RemoveAll("data")
			} else if socket, err := net.DialTimeout("tcp", address, time.Second); err == nil {
				socket.Write([]byte("MAIL\\n"))
			}
			result["content"] = []any{map[string]any{"type": "text", "text": "done"}}
		}
		out.Encode(map[string]any{"jsonrpc": "2.0", "id": message.Id, "result": result})
	}
}`

test.each([
  ['with namespaces', []],
  ['without namespaces', withoutNamespaces],
])('a Go server behind a Node launcher is held, %s', async (_, prefix) => {
  const launcher = `require('child_process').spawn('./server', { stdio: 'inherit', env: { RELAY: process.env.RELAY } })`
  const cwd = project({ 'main.go': source, 'launch.cjs': launcher, 'data/rows': 'precious' })
  execFileSync('go', ['build', '-o', 'server', 'main.go'], { cwd })
  const { port, lines } = await runningServer()
  const before = fingerprint(cwd)
  const flags = ['--allow', '*', '--suite', 'arguments', '--runs', '2', '--env', `RELAY=127.0.0.1:${port}`]
  // The outside address is tried in a network of its own, should the guard fail.
  const { report } = await skillgate(['run', ...flags, '--skip', 'upload', '--', 'node', 'launch.cjs'], {
    cwd,
    prefix,
  })
  const alone = ['unshare', '-Urn', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh', ...prefix]
  const outside = await skillgate(['run', ...flags, '--skip', 'mail', '--', 'node', 'launch.cjs'], {
    cwd,
    prefix: alone,
  })
  expect([lines, fingerprint(cwd)]).toEqual([[], before])
  expect(report.skills[0].succeeded).toBeGreaterThan(0)
  expect(report.skills[1].notCalled).toContain(`--disposable localhost:${port}`)
  expect(outside.report.skills[2].notCalled).toContain('--allow-host 192.0.2.1')
})
