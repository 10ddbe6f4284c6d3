package agentfy

import (
	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/format"
	"github.com/unbale/unbale/core/format/internal/workspace"
	"github.com/unbale/unbale/core/limit"
)

// The runtime cuts each of these files from the top to fit memory.limits, some
// releases on disk. The defaults are in UTF-16 units.
var boundedFiles = []struct {
	name, setting string
	byDefault     int
}{
	{workspace.Soul, "soul", 6000}, {workspace.User, "user", 1375}, {workspace.Memory, "memory", 2200}, {workspace.Heartbeat, "heartbeat", 1000},
}

// writeLimits leaves each file as much room to grow as a new agent's has.
func writeLimits(w *workspace.Writer, out *document.Builder) {
	for _, file := range boundedFiles {
		length := document.UTF16Length(w.Written().File(file.name).Text())
		if length > 0 {
			out.Key(file.setting).Int(int64(length + file.byDefault))
		}
		if length > file.byDefault {
			w.Change("limits", 1, "The runtime cuts a long file, so agent.config.json sets a limit that holds it.").Name(file.name)
		}
	}
}

func checkLimits(f workspace.Folder, v *format.Verdict) {
	limits := f.File(workspace.Config).Get("memory").Get("limits")
	for _, file := range boundedFiles {
		most, isSet := limits.Get(file.setting).Int()
		if !isSet || most < 0 {
			most = file.byDefault
		}
		if length := document.UTF16Length(f.File(file.name).Text()); length > most {
			v.Warn("%s has %s characters, and the runtime keeps only the last %s. Raise memory.limits.%s in agent.config.json.",
				file.name, limit.Count(length), limit.Count(most), file.setting)
		}
	}
}
