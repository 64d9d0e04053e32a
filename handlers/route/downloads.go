package route

import (
	"context"
	"io"
	"log/slog"
	"mime"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"

	"schedlab/store"
)

// File is an answer that a browser saves.
type File struct {
	name      string
	mediaType string
	write     func(io.Writer) error
}

// NewFile returns a file that is written as it is sent.
func NewFile(name, mediaType string, write func(io.Writer) error) *File {
	return &File{name, mediaType, write}
}

// Download adds an operation that answers with a file.
func Download[In any](rt *Router, route, summary string, handle Handler[In, File]) {
	Register(rt, rt.Operation(route, summary), func(ctx context.Context, v store.Viewer, in *In) (*huma.StreamResponse, error) {
		f, err := handle(ctx, v, in)
		if err != nil {
			return nil, err
		}
		return &huma.StreamResponse{Body: f.send}, nil
	})
}

func (f *File) send(c huma.Context) {
	name := strings.NewReplacer("/", "-", `\`, "-").Replace(f.name)
	c.SetHeader("Content-Type", f.mediaType)
	c.SetHeader("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	_, w := humachi.Unwrap(c)
	if err := f.write(impatientWriter{w}); err != nil {
		slog.WarnContext(c.Context(), "download cut short", "error", err)
		panic(http.ErrAbortHandler) // so that the client does not take half a file for the whole
	}
}
