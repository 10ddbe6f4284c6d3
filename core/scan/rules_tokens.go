package scan

import (
	"bytes"
	"slices"
)

// A token is a provider's credential that its prefix gives away.
type token struct {
	id, label string
	prefixes  []string
	body      *alphabet
	// shortest is the least length of what follows the prefix. It is below the
	// provider's present one, since those change.
	shortest int
	// exact is set if the body has just that length.
	exact bool
}

func prefixes(list ...string) []string { return list }

// Where two prefixes begin alike, the longer stands first and names the token.
var tokens = []token{
	{id: "anthropic-key", label: "Anthropic key", prefixes: prefixes("sk-ant-"), body: urlSafe, shortest: 20},
	{id: "openrouter-key", label: "OpenRouter key", prefixes: prefixes("sk-or-"), body: urlSafe, shortest: 20},
	{id: "letta-key", label: "Letta key", prefixes: prefixes("sk-let-"), body: tokenAlphabet, shortest: 20},
	{id: "openai-key", label: "OpenAI-style key", prefixes: prefixes("sk-"), body: urlSafe, shortest: 20},
	{id: "google-key", label: "Google API key", prefixes: prefixes("AIza"), body: urlSafe, shortest: 30},
	{id: "google-oauth", label: "Google OAuth credential", prefixes: prefixes("GOCSPX-", "ya29.", "1//0"), body: dotted, shortest: 24},
	{id: "groq-key", label: "Groq key", prefixes: prefixes("gsk_"), body: wordAlphabet, shortest: 32},
	{id: "xai-key", label: "xAI key", prefixes: prefixes("xai-"), body: wordAlphabet, shortest: 32},
	{id: "huggingface-token", label: "Hugging Face token", prefixes: prefixes("hf_"), body: alphanumeric, shortest: 30},
	{id: "replicate-token", label: "Replicate token", prefixes: prefixes("r8_"), body: alphanumeric, shortest: 32},
	{id: "perplexity-key", label: "Perplexity key", prefixes: prefixes("pplx-"), body: alphanumeric, shortest: 32},
	{id: "cerebras-key", label: "Cerebras key", prefixes: prefixes("csk-"), body: alphanumeric, shortest: 32},
	{id: "nvidia-key", label: "NVIDIA key", prefixes: prefixes("nvapi-"), body: urlSafe, shortest: 40},
	{id: "together-key", label: "Together key", prefixes: prefixes("tgp_v1_"), body: urlSafe, shortest: 30},
	{id: "elevenlabs-key", label: "ElevenLabs key", prefixes: prefixes("sk_"), body: hexDigits, shortest: 40},
	{id: "pinecone-key", label: "Pinecone key", prefixes: prefixes("pcsk_"), body: wordAlphabet, shortest: 32},
	{id: "tavily-key", label: "Tavily key", prefixes: prefixes("tvly-"), body: urlSafe, shortest: 24},
	{id: "firecrawl-key", label: "Firecrawl key", prefixes: prefixes("fc-"), body: hexDigits, shortest: 32, exact: true},
	{id: "langsmith-key", label: "LangSmith key", prefixes: prefixes("lsv2_pt_", "lsv2_sk_"), body: wordAlphabet, shortest: 30},
	{id: "e2b-key", label: "E2B key", prefixes: prefixes("e2b_"), body: hexDigits, shortest: 40},
	{id: "github-token", label: "GitHub token", prefixes: prefixes("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"), body: wordAlphabet, shortest: 30},
	{id: "gitlab-token", label: "GitLab token", prefixes: prefixes("glpat-", "gldt-", "glrt-"), body: dotted, shortest: 20},
	{id: "npm-token", label: "npm token", prefixes: prefixes("npm_"), body: alphanumeric, shortest: 32},
	{id: "pypi-token", label: "PyPI token", prefixes: prefixes("pypi-AgE"), body: urlSafe, shortest: 40},
	{id: "docker-token", label: "Docker token", prefixes: prefixes("dckr_pat_"), body: urlSafe, shortest: 20},
	{id: "slack-token", label: "Slack token", prefixes: prefixes("xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xoxc-", "xoxe-", "xapp-"), body: urlSafe, shortest: 20},
	{id: "aws-key", label: "AWS access key", prefixes: prefixes("AKIA", "ASIA"), body: upperOrDigit, shortest: 16, exact: true},
	{id: "digitalocean-token", label: "DigitalOcean token", prefixes: prefixes("dop_v1_", "doo_v1_"), body: hexDigits, shortest: 60},
	{id: "stripe-key", label: "Stripe key", prefixes: prefixes("sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_"), body: alphanumeric, shortest: 16},
	{id: "shopify-token", label: "Shopify token", prefixes: prefixes("shpat_", "shpss_", "shpca_"), body: hexDigits, shortest: 32},
	{id: "sendgrid-key", label: "SendGrid key", prefixes: prefixes("SG."), body: dotted, shortest: 60},
	{id: "notion-token", label: "Notion token", prefixes: prefixes("ntn_", "secret_"), body: alphanumeric, shortest: 40},
	{id: "linear-key", label: "Linear key", prefixes: prefixes("lin_api_"), body: alphanumeric, shortest: 32},
	{id: "supabase-key", label: "Supabase key", prefixes: prefixes("sbp_", "sb_secret_"), body: urlSafe, shortest: 30},
	{id: "age-identity", label: "age identity", prefixes: prefixes("AGE-SECRET-KEY-"), body: urlSafe, shortest: 58},
	{id: "wallet-encoded-key", label: "wallet key", prefixes: prefixes("xprv", "yprv", "zprv", "tprv", "nsec1", "suiprivkey1"), body: alphanumeric, shortest: 56},
}

// A longer run is data, and no rule reads further into it.
const longestToken = 4096

func tokenRules() []*rule {
	rules := make([]*rule, len(tokens))
	for i, t := range tokens {
		rules[i] = certainRule(t.id, t.label, t.prefixes...)
		rules[i].near, rules[i].match = t.near, t.match
	}
	return rules
}

func certainRule(id, label string, anchors ...string) *rule {
	return &rule{
		id: id, class: Secret, severity: High, certain: true, label: label, anchors: anchors,
		reason: "This has the unmistakable shape of a credential: " + label + ".",
	}
}

func (t token) near(text []byte, _, end int) bool {
	// An escape within the body ends the run early, and is noticed as a disguise.
	return t.body.span(text, end, t.shortest) == end+t.shortest
}

func (t token) match(text []byte, start, bodyStart int) (hit, bool) {
	prefix := string(text[start:bodyStart])
	// A short prefix can end a word, as in "task-"; a long one cannot.
	distinctive := len(prefix) > 5 || prefix[0] == 'g' && prefix[1] == 'h' || prefix[:3] == "xox"
	if !slices.Contains(t.prefixes, prefix) || !distinctive && !startsWord(text, start) || t.yields(text[start:]) {
		return hit{}, false
	}
	end := t.body.span(text, bodyStart, longestToken)
	body := bytes.TrimRight(text[bodyStart:end], ".")
	h := hit{start: start, end: bodyStart + len(body)}
	if t.exact && (len(body) != t.shortest || end < len(text) && alphanumeric[text[end]]) {
		return h, false
	}
	random := looksRandom(body) || len(body) >= 30 && alphanumeric.holds(body) && distinctBytes(body) > 3 || t.exact && distinctBytes(body) > 3
	return h, len(body) >= t.shortest && random && !isPlaceholder(body)
}

// yields reports whether a token with a longer prefix starts text.
func (t token) yields(text []byte) bool {
	return t.prefixes[0] == "sk-" && slices.ContainsFunc([]string{"sk-ant-", "sk-or-", "sk-let-"}, func(longer string) bool {
		return bytes.HasPrefix(text, []byte(longer))
	})
}
