package eliza

import (
	"bytes"
	"encoding/base64"
	"iter"
	"path"
	"strings"

	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/format"
)

// Memories link to a media file by this prefix and its name.
const mediaLink = "/api/media/"

var (
	malformedMedia = &format.Rule{
		Code: "invalid_media", Message: "Expected a fileName and valid base64; the importer refuses or skips this file.",
		Mend: "A media entry without a name or readable content was removed.", Drops: true,
	}
	misnamedMedia = &format.Rule{
		Code: "media_name_mismatch", Message: "A media file's name must be the SHA-256 of its bytes; the importer silently skips this one.",
		Mend: "A media file was named after the SHA-256 of its bytes, and the links to it follow.",
	}
)

func isNameByte(r rune) bool { return r >= 'a' && r <= 'z' || r >= '0' && r <= '9' }

// mediaLinks yields each string within v that links to media, with the file's name.
func mediaLinks(v document.Value) iter.Seq2[document.Value, string] {
	return func(yield func(document.Value, string) bool) {
		for text := range v.All() {
			if text.Kind() != document.String || !bytes.Contains(text.Raw(), []byte("media")) {
				continue
			}
			for _, after := range strings.Split(text.Text(), mediaLink)[1:] {
				if end := strings.IndexFunc(after, func(r rune) bool { return !isNameByte(r) && r != '.' }); end >= 0 {
					after = after[:end]
				}
				if !yield(text, strings.TrimRight(after, ".")) {
					return
				}
			}
		}
	}
}

func trueName(stated string, content []byte) string {
	const longestExtension = 8
	extension := strings.ToLower(strings.TrimPrefix(path.Ext(stated), "."))
	if extension == "" || len(extension) > longestExtension || strings.TrimFunc(extension, isNameByte) != "" {
		extension = "bin"
	}
	return hexSHA256(content) + "." + extension
}

func (c *checker) checkMedia() {
	media := c.Get("media")
	if !media.Exists() {
		return
	}
	if media.Kind() != document.Array {
		c.FaultSaying(format.Expected("array", media), wrongType, c.Value, "media", format.SetAside(c.Value, "media"))
		return
	}
	var links map[string][]document.Value
	relinked := map[document.Value]string{}
	for file := range media.Elements() {
		name, encoded := file.Get("fileName"), file.Get("base64")
		content, err := base64.StdEncoding.AppendDecode(nil, encoded.Bytes())
		if !name.IsText() || !encoded.IsText() || err != nil {
			c.Fault(malformedMedia, file, "", document.Delete(file))
			continue
		}
		stated := name.Text()
		correct := trueName(stated, content)
		if stated == correct {
			continue
		}
		if links == nil {
			links = map[string][]document.Value{}
			for text, linked := range mediaLinks(c.Get("memories")) {
				links[linked] = append(links[linked], text)
			}
		}
		fix := []document.Patch{document.ReplaceText(name, correct)}
		for _, text := range links[stated] {
			if relinked[text] == "" {
				relinked[text] = text.Text()
			}
			relinked[text] = strings.ReplaceAll(relinked[text], mediaLink+stated, mediaLink+correct)
			fix = append(fix, document.ReplaceText(text, relinked[text]))
		}
		delete(links, stated)
		c.Fault(misnamedMedia, name, "", fix...)
	}
	if c.version >= 2 {
		c.Creates["media"] = media.Len()
	} else if !media.IsEmpty() {
		c.Warn("Released versions of Eliza ignore the media files in an archive.")
	}
}
