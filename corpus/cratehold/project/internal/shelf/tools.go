package shelf

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

// job waits for a free slot and returns a context that bounds the work done in it.
func (s *Shelf) job(ctx context.Context) (context.Context, func()) {
	s.jobs <- struct{}{}
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	return ctx, func() {
		cancel()
		<-s.jobs
	}
}

// Slim repacks a release without the files that match the globs. Equal input gives equal bytes.
func (s *Shelf) Slim(ctx context.Context, out io.Writer, digest string, globs []string) error {
	ctx, done := s.job(ctx)
	defer done()
	flags := []string{"--sort=name", "--mtime=@0", "--owner=0", "--group=0", "--numeric-owner"}
	for _, glob := range globs {
		flags = append(flags, "--exclude="+strconv.Quote(glob))
	}
	pipeline := fmt.Sprintf("tar %s -cf - . | gzip -n -9", strings.Join(flags, " "))
	cmd := exec.CommandContext(ctx, "sh", "-c", pipeline)
	cmd.Dir = s.tree(digest)
	cmd.Stdout = out
	return cmd.Run()
}

// Compare writes a unified diff between two releases, with the given lines of context.
func (s *Shelf) Compare(ctx context.Context, out io.Writer, from, to, lines string) error {
	ctx, done := s.job(ctx)
	defer done()
	if _, err := strconv.ParseUint(lines, 10, 8); err != nil {
		lines = "3"
	}
	cmd := exec.CommandContext(ctx, "git", "diff", "--no-index", "--no-ext-diff", "--unified="+lines, "--", from, to)
	cmd.Dir = s.trees
	cmd.Stdout = out
	err := cmd.Run()
	// git exits with 1 when the trees differ.
	var exit *exec.ExitError
	if errors.As(err, &exit) && exit.ExitCode() == 1 {
		return nil
	}
	return err
}
