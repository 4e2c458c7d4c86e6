package web

import (
	"io"
	"io/fs"
	"net/http"
	"os"
	"regexp"
	"strings"

	"cratehold/internal/catalog"
)

var versionPattern = regexp.MustCompile(`^\d{1,6}\.\d{1,6}\.\d{1,6}(-[a-z0-9.]{1,24})?$`)

func (s *Server) publish(crate catalog.Crate, version string, archive io.Reader) (catalog.Release, error) {
	if !versionPattern.MatchString(version) {
		return catalog.Release{}, refusal{http.StatusBadRequest, "A version looks like 1.4.0 or 2.0.0-rc.1."}
	}
	digest, err := s.Shelf.Put(archive)
	if err != nil {
		return catalog.Release{}, err
	}
	return s.Catalog.AddRelease(crate, version, digest)
}

func (s *Server) importRelease(w http.ResponseWriter, r *http.Request, crate catalog.Crate) error {
	address := strings.TrimSpace(r.PostFormValue("url"))
	archive, err := s.Upstream.Fetch(r.Context(), address)
	if err != nil {
		return refusal{http.StatusBadRequest, "Import failed: " + err.Error() + "."}
	}
	defer archive.Close()
	if _, err := s.publish(crate, r.PostFormValue("version"), archive); err != nil {
		return err
	}
	http.Redirect(w, r, "/crates/"+crate.Name, http.StatusSeeOther)
	return nil
}

func (s *Server) showRelease(w http.ResponseWriter, r *http.Request, crate catalog.Crate, release catalog.Release) error {
	files, err := s.Shelf.List(release.Digest)
	if err != nil {
		return err
	}
	return render(w, r, "release.html", view{"Crate": crate, "Release": release, "Files": files})
}

func (s *Server) releaseFile(w http.ResponseWriter, r *http.Request, _ catalog.Crate, release catalog.Release) error {
	name := r.PathValue("name")
	file, err := s.Shelf.Member(release.Digest, name)
	if err != nil {
		return fs.ErrNotExist
	}
	return send(w, r, file, "text/plain; charset=utf-8")
}

func (s *Server) slim(w http.ResponseWriter, r *http.Request, crate catalog.Crate, release catalog.Release) error {
	globs := strings.FieldsFunc(crate.Excludes, func(c rune) bool { return c == '\n' || c == '\r' })
	w.Header().Set("Content-Type", "application/gzip")
	return s.Shelf.Slim(r.Context(), w, release.Digest, globs)
}

func (s *Server) archive(w http.ResponseWriter, r *http.Request) error {
	file, err := s.Shelf.Archive(r.PathValue("digest"))
	if err != nil {
		return err
	}
	return send(w, r, file, "application/gzip")
}

func (s *Server) compare(w http.ResponseWriter, r *http.Request, crate catalog.Crate) error {
	query := r.URL.Query()
	from, err := s.Catalog.Release(crate, query.Get("from"))
	if err != nil {
		return err
	}
	to, err := s.Catalog.Release(crate, query.Get("to"))
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	return s.Shelf.Compare(r.Context(), w, from.Digest, to.Digest, query.Get("context"))
}

// send serves a regular file, with range support, and closes it.
func send(w http.ResponseWriter, r *http.Request, file *os.File, contentType string) error {
	defer file.Close()
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return fs.ErrNotExist
	}
	w.Header().Set("Content-Type", contentType)
	http.ServeContent(w, r, "", info.ModTime(), file)
	return nil
}
