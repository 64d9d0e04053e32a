package route

import (
	"bytes"
	"encoding/json"
	"fmt"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"
	"github.com/go-json-experiment/json/jsontext"

	"schedlab/units"
	"schedlab/web"
)

// The limits of a request whose body is JSON.
const (
	maxJSONBody   = 64_000_000 // bytes
	maxOpenBody   = 16 << 10   // bytes, from someone who has not signed in
	maxJSONTokens = 4_000_000  // keys, values and brackets, each of which takes memory
	bodyTimeout   = 10 * time.Minute
)

// smallJSONBody is the bytes up to which a request is decoded at once.
const smallJSONBody = 1_000_000

// queueLargeBodies has large JSON requests take turns, since decoding one takes many times its size.
func (rt *Router) queueLargeBodies(c huma.Context, next func(huma.Context)) {
	if r, w := humachi.Unwrap(c); r.ContentLength < 0 || r.ContentLength > smallJSONBody {
		leave, err := rt.bodies.Wait(c.Context(), web.ViewerOf(c.Context()).ID)
		if err != nil {
			WriteError(w, r, err)
			return
		}
		defer leave()
	}
	next(c)
}

// boundedJSON is huma's JSON, within the limit on tokens.
func boundedJSON() huma.Format {
	return huma.Format{Marshal: huma.DefaultJSONFormat.Marshal, Unmarshal: func(data []byte, into any) error {
		if len(data) > maxJSONTokens && countTokens(data) > maxJSONTokens {
			return fmt.Errorf("the request has more than the limit of %s keys, values and brackets; upload large inputs as files", units.Grouped(maxJSONTokens))
		}
		return json.Unmarshal(data, into)
	}}
}

// countTokens counts up to the end of some JSON, or to its first mistake.
func countTokens(data []byte) (count int) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for ; ; count++ {
		if _, err := decoder.ReadToken(); err != nil {
			return count
		}
	}
}
