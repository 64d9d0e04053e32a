package handlers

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

// The limits of an upload.
const (
	maxUploadBody = 2_000_000_000
	maxBundle     = 500_000_000
	maxStall      = time.Minute // for which it may send nothing
)

// The bytes of memory that it takes to read one byte of a file: usually, and at
// worst, when it is compressed as far as the readers allow.
const (
	usualSwelling = 6
	worstSwelling = 200 * usualSwelling
)

// believedPacking is the most that gzip shrinks a real workload.
const believedPacking = 30

// Upload is the part of a request whose body is a file.
type Upload struct {
	r *http.Request
	w http.ResponseWriter

	// These are set once the whole file has arrived.
	body  *io.SectionReader
	claim *turns.Claim // of the memory for reading it
}

// Resolve takes the request and its answer. Huma calls it.
func (u *Upload) Resolve(c huma.Context) []error {
	u.r, u.w = humachi.Unwrap(c)
	return nil
}

func (u *Upload) upload() *Upload { return u }

// withUpload is a request that embeds Upload.
type withUpload[In any] interface {
	*In
	upload() *Upload
}

// upload adds an operation whose body is a file of at most limit bytes. The file
// first goes to the disk, so that a slow sender holds no memory.
func upload[In, Out any, P withUpload[In]](s *Server, route, summary string, limit int64, handle func(context.Context, store.Viewer, P) (*Out, error)) {
	op := guardedOperation(route, summary)
	op.RequestBody = &huma.RequestBody{Content: map[string]*huma.MediaType{
		"application/octet-stream": {Schema: &huma.Schema{Type: huma.TypeString, Format: "binary"}},
	}}
	register(s, op, replying(func(ctx context.Context, v store.Viewer, in *In) (*Out, error) {
		u := P(in).upload()
		if u.r.ContentLength > limit {
			return nil, &http.MaxBytesError{Limit: limit}
		}
		if err := s.Memory.Check(u.r.ContentLength * usualSwelling); err != nil {
			return nil, err
		}
		leave, err := s.readings.Wait(ctx, v.ID)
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
		usual, worst := unpackedSize(u.body)*usualSwelling, u.body.Size()*worstSwelling
		if u.claim, err = s.Memory.Claim(ctx, max(usual, min(worst, s.Memory.OverHalf()))); err != nil {
			return nil, err
		}
		defer u.claim.Release()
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
	return newFailure(http.StatusServiceUnavailable,
		"the server cannot keep the upload in its temporary folder ("+errors.Unwrap(cause).Error()+"), so nothing was stored; tell its administrator")
}

// receive copies the request's body to a file, from which it is then read.
func (u *Upload) receive(spool *os.File, limit int64) error {
	control := http.NewResponseController(u.w)
	size, err := io.Copy(spool, impatient{http.MaxBytesReader(u.w, u.r.Body, limit), control})
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return err
	}
	if onDisk, ok := errors.AsType[*fs.PathError](err); ok {
		return cannotSpool(onDisk)
	}
	if err != nil {
		return fault.New(fault.Input, "the upload broke off, so nothing was stored: send it again")
	}
	u.body = io.NewSectionReader(spool, 0, size)
	return control.SetReadDeadline(time.Time{})
}

// impatient is a request's body that fails if its sender stalls.
type impatient struct {
	body    io.Reader
	control *http.ResponseController
}

func (i impatient) Read(p []byte) (int, error) {
	if err := i.control.SetReadDeadline(time.Now().Add(maxStall)); err != nil {
		return 0, err
	}
	return i.body.Read(p)
}
