package route

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"os"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"

	"schedlab/fault"
	"schedlab/store"
	"schedlab/turns"
)

// The bytes of memory that it takes to read one byte of a file: usually, and at
// worst, when it is compressed as far as the readers allow.
const (
	usualSwelling = 6
	worstSwelling = 200 * usualSwelling
)

// believedPacking is the most that gzip shrinks a real workload.
const believedPacking = 30

// Uploaded is the part of a request whose body is a file.
type Uploaded struct {
	r *http.Request
	w http.ResponseWriter

	// These are set once the whole file has arrived.
	Content *io.SectionReader
	Claim   *turns.Claim // of the memory for reading it
}

// Resolve takes the request and its answer. Huma calls it.
func (u *Uploaded) Resolve(c huma.Context) []error {
	u.r, u.w = humachi.Unwrap(c)
	return nil
}

func (u *Uploaded) uploaded() *Uploaded { return u }

// withUpload is a request that embeds Uploaded.
type withUpload[In any] interface {
	*In
	uploaded() *Uploaded
}

// Upload adds an operation whose body is a file of at most limit bytes. The file
// first goes to the disk, so that a slow sender holds no memory.
func Upload[In, Out any, P withUpload[In]](rt *Router, route, summary string, limit int64, handle func(context.Context, store.Viewer, P) (*Out, error)) {
	op := guardedOperation(route, summary)
	op.RequestBody = &huma.RequestBody{Content: map[string]*huma.MediaType{
		"application/octet-stream": {Schema: &huma.Schema{Type: huma.TypeString, Format: "binary"}},
	}}
	Register(rt, op, replying(func(ctx context.Context, v store.Viewer, in *In) (*Out, error) {
		u := P(in).uploaded()
		if u.r.ContentLength > limit {
			return nil, &http.MaxBytesError{Limit: limit}
		}
		if err := rt.Memory.Check(u.r.ContentLength * usualSwelling); err != nil {
			return nil, err
		}
		leave, err := rt.Uploads.Wait(ctx, v.ID)
		if err != nil {
			return nil, err
		}
		defer leave()
		spool, err := unnamedFile()
		if err != nil {
			return nil, err
		}
		defer spool.Close()
		if err := u.receive(spool, limit); err != nil {
			return nil, err
		}
		usual, worst := unpackedSize(u.Content)*usualSwelling, u.Content.Size()*worstSwelling
		if u.Claim, err = rt.Memory.Claim(ctx, max(usual, min(worst, rt.Memory.OverHalf()))); err != nil {
			return nil, err
		}
		defer u.Claim.Release()
		return handle(ctx, v, in)
	}))
}

// unpackedSize is a file's size or, if it is gzipped, what its last four bytes say of its content's.
func unpackedSize(file *io.SectionReader) int64 {
	var magic [2]byte
	var trailer [4]byte
	_, _ = file.ReadAt(magic[:], 0) // A file that is too short leaves zeros.
	_, _ = file.ReadAt(trailer[:], file.Size()-int64(len(trailer)))
	// A file that was cut off ends in arbitrary bytes, and its reader will say so.
	if size := int64(binary.LittleEndian.Uint32(trailer[:])); magic == [2]byte{0x1f, 0x8b} && size <= file.Size()*believedPacking {
		return size
	}
	return file.Size()
}

// unnamedFile returns a temporary file that goes when it is closed, or the process is killed.
func unnamedFile() (*os.File, error) {
	file, err := os.CreateTemp("", "schedlab-upload-")
	if err != nil {
		return nil, cannotSpool(err)
	}
	return file, os.Remove(file.Name())
}

func cannotSpool(cause error) error {
	return NewFailure(http.StatusServiceUnavailable,
		"the server cannot keep the upload in its temporary folder ("+errors.Unwrap(cause).Error()+"), so nothing was stored; tell its administrator")
}

// receive copies the request's body to a file, from which it is then read.
func (u *Uploaded) receive(spool *os.File, limit int64) error {
	control := http.NewResponseController(u.w)
	size, err := io.Copy(spool, impatientReader{http.MaxBytesReader(u.w, u.r.Body, limit), control})
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return err
	}
	if onDisk, ok := errors.AsType[*fs.PathError](err); ok {
		return cannotSpool(onDisk)
	}
	if err != nil {
		return fault.New(fault.Input, "the upload broke off, so nothing was stored: send it again")
	}
	u.Content = io.NewSectionReader(spool, 0, size)
	return control.SetReadDeadline(time.Time{})
}
