// Package schedlab holds the release's number, and the sources that users' algorithms
// are checked and compiled against, so that the binary needs no checkout.
package schedlab

import "embed"

// Sources has the Go files of the engine and of all that it imports, under their
// paths in the module. They use only the standard library and each other.
//
//go:embed broker/*.go fault/*.go result/*.go scenario/*.go units/*.go wire/*.go
//go:embed simengine/*.go algorithms/*.go algorithms/*/*.go checker/*.go brokertest/*.go
//go:embed plugins/child/*.go plugins/guest/*.go
var Sources embed.FS
