import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import which from 'which'
import { codesOf, project, skillgate } from '../support/gate.ts'

/** get_pet is healthy. get_owner pastes its id into the path, and passes every failure off as a success. */
const source = `package main

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"os"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type record struct {
	ID string \`json:"id"\`
}

func get(path string) (*mcp.CallToolResult, any, error) {
	response, err := (&http.Client{Timeout: time.Second}).Get(os.Getenv("API") + path)
	if err != nil || response.StatusCode != 200 || response.Header.Get("Content-Type") != "application/json" {
		return nil, nil, errors.New("The pet service is not available. Try again later.")
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: string(body)}}}, nil, nil
}

func main() {
	server := mcp.NewServer(&mcp.Implementation{Name: "pets", Version: "1"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "get_pet"}, func(_ context.Context, _ *mcp.CallToolRequest, in record) (*mcp.CallToolResult, any, error) {
		return get("/pets/" + url.PathEscape(in.ID))
	})
	mcp.AddTool(server, &mcp.Tool{Name: "get_owner"}, func(_ context.Context, _ *mcp.CallToolRequest, in record) (*mcp.CallToolResult, any, error) {
		result, _, err := get("/owners/" + in.ID)
		if err != nil {
			result = &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "Error: the request failed"}}}
		}
		return result, nil, nil
	})
	server.Run(context.Background(), &mcp.StdioTransport{})
}
`

test.for(['https://pets.invalid', 'http://127.0.0.1:{port:api}'])(
  'sees and faults the requests of a Go server to %s',
  async (url, { skip }) => {
    if (!which.sync('go', { nothrow: true })) skip('Go is not installed')
    const read = (name) => readFileSync(join(import.meta.dirname, 'go', name), 'utf8')
    const config = {
      target: { command: ['./server'] },
      allow: ['*'],
      env: { API: url },
      upstreams: url,
      errors: { threshold: 3 },
    }
    const cwd = project({
      'go.mod': read('go.mod'),
      'go.sum': read('go.sum'),
      'main.go': source,
      'skillgate.config.json': config,
    })
    execFileSync('go', ['build', '-o', 'server', '.'], { cwd })
    const { report, output } = await skillgate(['run', '--suite', 'errors,requests'], { cwd })
    expect(codesOf(report), output).toEqual([
      'get_owner fault-reported-as-success',
      'get_owner unescaped-in-request',
    ])
  },
)
