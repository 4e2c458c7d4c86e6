package shelf

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
)

const (
	maxUnpacked = 128 << 20
	maxEntries  = 5000
)

// unpack writes the regular files of a .tar.gz under dest. Links and devices are dropped.
func unpack(content []byte, dest string) error {
	stream, err := gzip.NewReader(bytes.NewReader(content))
	if err != nil {
		return ErrArchive
	}
	if err := os.Mkdir(dest, 0o750); err != nil {
		return err
	}
	entries := tar.NewReader(io.LimitReader(stream, maxUnpacked))
	remaining := int64(maxUnpacked)
	for range maxEntries {
		header, err := entries.Next()
		if err == io.EOF {
			return nil
		}
		if err != nil || header.Size > remaining {
			return ErrArchive
		}
		if header.Typeflag != tar.TypeReg {
			continue
		}
		remaining -= header.Size
		name := strings.TrimPrefix(header.Name, "./")
		if filepath.IsAbs(name) || strings.HasPrefix(name, "../") {
			return ErrArchive
		}
		if err := writeEntry(filepath.Join(dest, name), entries); err != nil {
			return errors.Join(ErrArchive, err)
		}
	}
	return ErrArchive
}

func writeEntry(target string, content io.Reader) error {
	if err := os.MkdirAll(filepath.Dir(target), 0o750); err != nil {
		return err
	}
	file, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o640)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}
