package experiment

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"path"
	"path/filepath"

	"schedlab/fault"
	"schedlab/formats"
)

// MaxInputs bounds the bytes of all the files of one experiment, as they are stored.
const MaxInputs = 1 << 30

// Inputs are an experiment file and every file that it names, so that it can
// run on any machine without touching a disk.
type Inputs struct {
	Name  string // of the experiment file, for messages
	Text  []byte // JSON or YAML
	Files map[string][]byte
}

// Load reads the experiment file of that name, and the files that it names,
// which lie relative to it. The plan's Inputs keep them all.
func Load(name string, files formats.Files) (*Plan, error) {
	s := &shelf{files: map[string][]byte{}, room: MaxInputs}
	text, err := s.fetch(files, name)
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = fault.New(fault.Input, "cannot read %s: %v", name, pathError.Err)
	}
	if err != nil {
		return nil, err
	}
	s.outside = func(named string) (io.ReadCloser, error) {
		if !filepath.IsAbs(named) {
			named = filepath.Join(filepath.Dir(name), named)
		}
		return files(named)
	}
	defer func() { s.outside = nil }() // parsing has opened every file that a run can name
	return parse(Inputs{name, text, s.files}, s.open)
}

// Parse checks an experiment, reading no file but those of its inputs.
func Parse(in Inputs) (*Plan, error) { return parse(in, (&shelf{files: in.Files}).open) }

// shelf holds an experiment's files by the names that it gives them.
type shelf struct {
	files   map[string][]byte
	outside formats.Files // where missing ones come from, if anywhere
	room    int64
}

func (s *shelf) open(name string) (io.ReadCloser, error) {
	key := path.Clean(filepath.ToSlash(name))
	data, held := s.files[name]
	if !held {
		data, held = s.files[key]
	}
	if !held && s.outside == nil {
		return nil, fs.ErrNotExist
	}
	if !held {
		var err error
		if data, err = s.fetch(s.outside, name); err != nil {
			return nil, err
		}
		s.files[key] = data
	}
	return io.NopCloser(bytes.NewReader(data)), nil
}

func (s *shelf) fetch(files formats.Files, name string) ([]byte, error) {
	file, err := files(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, s.room+1))
	if s.room -= int64(len(data)); s.room < 0 {
		return nil, fault.New(fault.Limit, "the experiment's files are more than the limit of %d MiB; gzip them", MaxInputs>>20)
	}
	return data, err
}
