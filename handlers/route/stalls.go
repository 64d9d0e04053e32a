package route

import (
	"io"
	"net/http"
	"slices"
	"time"
)

// maxStall is how long a client may pause in sending or taking a file. Others may
// be waiting for the turn or the memory that its request holds.
const maxStall = time.Minute

// impatientReader is a request's body that fails if the client stalls.
type impatientReader struct {
	body    io.Reader
	control *http.ResponseController
}

func (r impatientReader) Read(p []byte) (int, error) {
	if err := r.control.SetReadDeadline(time.Now().Add(maxStall)); err != nil {
		return 0, err
	}
	return r.body.Read(p)
}

// impatientWriter is an answer that fails if the client stalls.
type impatientWriter struct{ answer http.ResponseWriter }

func (w impatientWriter) Write(p []byte) (written int, err error) {
	const most = 64 << 10 // bytes under one deadline
	for piece := range slices.Chunk(p, most) {
		if err := http.NewResponseController(w.answer).SetWriteDeadline(time.Now().Add(maxStall)); err != nil {
			return written, err
		}
		n, err := w.answer.Write(piece)
		if written += n; err != nil {
			return written, err
		}
	}
	return written, nil
}
