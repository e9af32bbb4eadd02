// The official kubernetes provider, served from its library package.
//
// Its own main embeds generated files that the Go module does not carry.
package main

import (
	"log"
	"os"

	"github.com/pulumi/pulumi-kubernetes/provider/v4/pkg/provider"
)

// Set by the linker.
var version string

func main() {
	// Only `pulumi import` needs a real schema.
	schema := []byte("{}")
	if path := os.Getenv("KUBERNETES_PROVIDER_SCHEMA"); path != "" {
		var err error
		if schema, err = os.ReadFile(path); err != nil {
			log.Fatalf("KUBERNETES_PROVIDER_SCHEMA: %v", err)
		}
	}
	provider.Serve("kubernetes", version, schema, nil)
}
