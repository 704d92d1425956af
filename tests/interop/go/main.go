// A healthy server on the official Go SDK, which pings its client and ends a session that does not answer.
package main

import (
	"context"
	"log"
	"net/http"
	"os"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type greeting struct {
	Name string `json:"name" jsonschema:"Who to greet"`
}

func greet(_ context.Context, request *mcp.CallToolRequest, in greeting) (*mcp.CallToolResult, any, error) {
	// Outside the call's context, this goes over the GET stream, as the pings of KeepAlive do.
	if err := request.Session.Ping(context.Background(), nil); err != nil {
		return nil, nil, err
	}
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "Hello " + in.Name}}}, nil, nil
}

func main() {
	options := &mcp.ServerOptions{KeepAlive: 4 * time.Second}
	server := mcp.NewServer(&mcp.Implementation{Name: "greeter", Version: "1.0.0"}, options)
	mcp.AddTool(server, &mcp.Tool{Name: "greet", Description: "Greets a person by name."}, greet)
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil)
	log.Fatal(http.ListenAndServe("127.0.0.1:"+os.Getenv("PORT"), handler))
}
