package document

import "sync"

// An object with more members than this is looked up through a map. Otherwise a
// hostile one would make every loop around a look-up quadratic.
const widestScanned = 128

// wideObjects holds those maps, by the object's position. They are made on demand.
type wideObjects struct {
	sync.Mutex
	members map[uint32]map[string]uint32
}

func (v Value) getFromWide(name string) Value {
	wide := &v.doc.wide
	wide.Lock()
	defer wide.Unlock()
	if wide.members == nil {
		wide.members = map[uint32]map[string]uint32{}
	}
	if wide.members[v.at] == nil {
		positions := map[string]uint32{}
		for member := range v.Members() {
			positions[string(member.Name())] = member.at
		}
		wide.members[v.at] = positions
	}
	if at, found := wide.members[v.at][name]; found {
		return Value{v.doc, at}
	}
	return Value{}
}
