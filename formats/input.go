package formats

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"schedlab/fault"
)

// The limits of a file's size. Text shrinks some 5 to 30 times under gzip, so a
// file that swells far more is refused long before it reaches MaxFile.
const (
	MaxFile      = 2<<30 - 1 // bytes, after decompression
	MaxSwelling  = 200       // times its compressed size, once past freeSwelling
	freeSwelling = 128 << 20
)

// topSize is how much of a file is looked at to recognise it.
const topSize = 32 << 10

// input is the content of a file: unpacked, in UTF-8 and bounded. Its errors
// are faults that name the file and the line that was reached.
type input struct {
	name   string
	top    string // its first whole lines, or all of it
	size   int64  // if it is known, and otherwise 0
	reader *bufio.Reader
	packed *counter // nil unless it is gzipped
	read   int64
	lines  int
	oldMac bool // lines end with a carriage return alone
}

type counter struct {
	io.Reader
	bytes int64
}

func (c *counter) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.bytes += int64(n)
	return n, err
}

func newInput(name string, r io.Reader) (*input, error) {
	in := &input{name: name, size: sizeOf(r)}
	if in.size > MaxFile {
		return nil, in.tooLarge()
	}
	raw := &counter{Reader: r}
	buffered := bufio.NewReaderSize(raw, topSize)
	r = buffered
	if magic, _ := buffered.Peek(2); string(magic) == "\x1f\x8b" { // an error comes again with the next read
		unpacked, err := gzip.NewReader(buffered)
		if err != nil {
			return nil, in.failure(err)
		}
		r, in.packed, in.size = unpacked, raw, 0
	}
	in.reader = bufio.NewReaderSize(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), topSize)
	top, err := in.reader.Peek(topSize)
	if err != nil && !errors.Is(err, io.EOF) {
		in.lines = bytes.Count(top, []byte{'\n'})
		return nil, in.failure(err)
	}
	in.top = string(top)
	if in.oldMac = !strings.ContainsAny(in.top, "\n\x00"); in.oldMac {
		in.top = strings.ReplaceAll(in.top, "\r", "\n")
	}
	if end := strings.LastIndexByte(in.top, '\n'); err == nil && end > 0 {
		in.top = in.top[:end+1]
	}
	return in, nil
}

func sizeOf(r io.Reader) int64 {
	switch sized := r.(type) {
	case fs.File:
		if info, err := sized.Stat(); err == nil && info.Mode().IsRegular() {
			return info.Size()
		}
	case interface{ Size() int64 }:
		return sized.Size()
	}
	return 0
}

func (in *input) Read(p []byte) (int, error) {
	n, err := in.reader.Read(p)
	for i := 0; in.oldMac && i < n; i++ {
		if p[i] == '\r' {
			p[i] = '\n'
		}
	}
	in.read += int64(n)
	in.lines += bytes.Count(p[:n], []byte{'\n'})
	switch {
	case in.read > MaxFile:
		return 0, in.tooLarge()
	case in.packed != nil && in.read > freeSwelling && in.read > MaxSwelling*in.packed.bytes:
		return 0, fault.New(fault.Limit, "%s unpacks to more than the limit of %d times its size", in.name, MaxSwelling)
	case err != nil && !errors.Is(err, io.EOF):
		return n, in.failure(err)
	}
	return n, err
}

func (in *input) tooLarge() error {
	return fault.New(fault.Limit, "%s holds more than the limit of 2 GiB", in.name)
}

func (in *input) failure(err error) error {
	place := fault.Place{File: in.name, Line: in.lines + 1}
	switch {
	case fault.KindOf(err) != fault.Internal:
		return err
	case errors.Is(err, io.ErrUnexpectedEOF):
		return fault.At(place, "the file is cut off")
	case in.packed != nil:
		return fault.At(place, "the gzip file is damaged: %v", err)
	}
	return cannotRead(in.name, err)
}

// all returns all that r gives of the input, if that is within a format's limit.
func (in *input) all(r io.Reader, limit int64, format string) ([]byte, error) {
	var text bytes.Buffer
	var err error
	if in.size <= limit {
		text.Grow(int(in.size) + bytes.MinRead)
		_, err = text.ReadFrom(io.LimitReader(r, limit+1))
	}
	if max(in.size, int64(text.Len())) > limit {
		return nil, fault.New(fault.Limit, "%s: %s is limited to %d MiB; a CSV table holds more tasks", in.name, format, limit>>20)
	}
	return text.Bytes(), err
}

// eachLine visits the lines in turn. Their bytes are reused.
func (in *input) eachLine(visit func(number int, line []byte) error) error {
	const longest = 16 << 20
	scanner := bufio.NewScanner(in)
	scanner.Buffer(make([]byte, 0, 2*topSize), longest)
	number := 1
	for ; scanner.Scan() && scanner.Err() == nil; number++ {
		if err := visit(number, scanner.Bytes()); err != nil {
			return err
		}
	}
	if errors.Is(scanner.Err(), bufio.ErrTooLong) {
		return fault.New(fault.Limit, "%s: line %d is longer than the limit of %d MiB", in.name, number, longest>>20)
	}
	return scanner.Err()
}
