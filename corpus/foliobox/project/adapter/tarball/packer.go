// Package tarball packs scans with the system's tar.
package tarball

import (
	"context"
	"io"
	"os/exec"
	"time"
)

// Packer implements port.Packer. Scans are compressed already, so the archive is not.
type Packer struct{}

func (Packer) Pack(ctx context.Context, folder string, names []string, out io.Writer) error {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()

	args := []string{"--create", "--file=-", "--owner=0", "--group=0", "--mode=644"}
	args = append(args, names...)
	cmd := exec.CommandContext(ctx, "tar", args...)
	cmd.Dir = folder
	cmd.Stdout = out
	return cmd.Run()
}
