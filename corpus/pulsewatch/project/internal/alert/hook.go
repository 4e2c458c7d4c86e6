package alert

import (
	"context"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

// Hook runs the operator's command for every event on the server.
type Hook struct {
	Command string
	Dir     string
}

func (h Hook) Notify(ctx context.Context, e Event) error {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()

	// Names often contain blanks, and each macro has to stay one word.
	macros := strings.NewReplacer(
		"{time}", time.Now().UTC().Format(time.RFC3339),
		"{state}", e.State,
		"{monitor}", strconv.Quote(e.Monitor.Name),
	)
	cmd := exec.CommandContext(ctx, "sh", "-c", macros.Replace(h.Command))
	cmd.Dir = h.Dir
	return cmd.Run()
}
