package eliza

import "github.com/unbale/unbale/core/format"

// The ways in which the importer aborts halfway, or reports success and loses rows.
var (
	roomCreatedAt = &format.Rule{
		Code: "room_created_at", Message: "A room with createdAt makes the v1 importer abort, though its own exporter writes them.",
		Mend: "A room's createdAt, on which Eliza's importer aborts, was renamed original_createdAt.",
	}
	entityCreatedAt = &format.Rule{
		Code: "entity_created_at", Message: "An entity with createdAt makes the v1 importer silently drop every entity.",
		Mend: "An entity's createdAt, for which Eliza's importer drops all entities, was renamed original_createdAt.",
	}
	emptyID = &format.Rule{
		Code: "empty_id", Message: "An empty id makes the importer abort.", Mend: "A record with an empty id was given one.",
	}
	repeatedID = &format.Rule{
		Code: "repeated_id", Message: "An earlier record has this id, so the importer aborts or silently drops rows.",
		Mend: "A record that shared its id with another was given a new one.",
	}
	repeatedPair = &format.Rule{
		Code: "repeated_record", Message: "An earlier record links the same two, so the importer silently skips this one.",
		Mend: "A record that links the same two as an earlier one was moved into that one.",
	}
	exactCopy = &format.Rule{
		Code: "repeated_record", Message: "This record is there twice, so the importer aborts or silently drops rows.",
		Mend: "An exact second copy of a record was removed.",
	}
	missingField = &format.Rule{
		Code: "missing_field", Message: "Required: without it the importer aborts or silently skips the record.",
		Mend: "A field that the database requires was filled in.",
	}
	unusableValue = &format.Rule{
		Code: "invalid_value", Mend: "A value that the database refuses was removed if empty, and otherwise renamed with the prefix original_.",
	}
	plainContent = &format.Rule{
		Code: "invalid_content", Message: "Expected object, received string; the importer aborts.",
		Mend: "A memory's plain text was put in content.text.",
	}
	danglingReference = &format.Rule{
		Code: "dangling_reference", Message: "No record in the archive has this id, so the importer aborts or silently skips the record.",
		Mend: "An empty record was added for an author, room or world that was named but absent.",
	}
	orphanFragment = &format.Rule{
		Code: "orphan_fragment", Message: "The fragment's document is not in the archive, so the importer refuses the file.",
		Mend: "A fragment whose document is absent became a document itself.",
	}
	orphanFragmentV1 = &format.Rule{
		Code: orphanFragment.Code, Mend: orphanFragment.Mend, Advisory: true,
		Message: "A fragment's document is not in the archive. The v1 importer takes that, and the v2 importer does not.",
	}
	unusableInV2 = &format.Rule{
		Code: unusableValue.Code, Mend: unusableValue.Mend, Advisory: true,
		Message: "A record has an unusable createdAt, wakeAt or wakeRevision. The v1 importer takes that, and the v2 importer does not.",
	}
	untypedLog = &format.Rule{
		Code: missingField.Code, Mend: missingField.Mend, Advisory: true,
		Message: "A log has no type. The v1 importer takes that, and the v2 importer does not.",
	}
	timeInSeconds = &format.Rule{
		Code: "time_in_seconds", Advisory: true, Message: "A memory's createdAt is in seconds, so the importer dates it to 1970.",
		Mend: "A memory's time in seconds was turned into milliseconds; the former value is kept beside it.",
	}
	tooManyRows = &format.Rule{Code: "too_many_rows", Tolerated: true}
	logText     = &format.Rule{
		Code: "lone_surrogate", Message: "The text cannot be stored, so the importer silently skips the log.",
		Mend: "Text that the database refuses was mended with U+FFFD in a log.",
	}
)
