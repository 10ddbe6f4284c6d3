package letta

import (
	"cmp"
	"slices"
	"strings"

	"github.com/unbale/unbale/core/agent"
	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/refusal"
)

const (
	defaultHandle          = "openai/gpt-4o-mini"
	defaultEmbeddingHandle = "openai/text-embedding-3-small"
	// Small enough for any current model, since too large a window fails every long chat.
	defaultWindow    = 32_000
	defaultDimension = 1536
)

var (
	defaultModel     = string(configOf(agent.ModelChoice{Handle: defaultHandle}))
	defaultEmbedding = string(embeddingOf(agent.ModelChoice{}))
)

// Letta reaches most providers through OpenAI's client, at the endpoint in the
// file. Without one, that client sends the request, and the key, to OpenAI.
var (
	usualEndpoints = map[string]string{
		"xai": "https://api.x.ai/v1", "deepseek": "https://api.deepseek.com/v1", "groq": "https://api.groq.com/openai/v1",
		"openrouter": "https://openrouter.ai/api/v1", "together": "https://api.together.xyz/v1",
		"ollama": "http://localhost:11434/v1", "lmstudio": "http://localhost:1234/v1",
	}
	locatedByServer = strings.Fields("openai anthropic google_ai google_vertex azure bedrock minimax chatgpt_oauth pinecone")
)

func needsEndpoint(provider string) bool {
	return provider != "" && !slices.Contains(locatedByServer, provider)
}

func providerOf(handle string) string {
	provider, _, _ := strings.Cut(handle, "/")
	return provider
}

func endpointOf(choice agent.ModelChoice) string {
	return cmp.Or(choice.Endpoint, usualEndpoints[providerOf(choice.Handle)])
}

func embeddingEndpointOf(choice agent.ModelChoice) string {
	provider := providerOf(choice.Embedding)
	if provider == providerOf(choice.Handle) && needsEndpoint(provider) {
		return cmp.Or(choice.EmbeddingEndpoint, endpointOf(choice))
	}
	return cmp.Or(choice.EmbeddingEndpoint, usualEndpoints[provider])
}

func configOf(choice agent.ModelChoice) []byte {
	provider, model, _ := strings.Cut(choice.Handle, "/")
	return document.Make(func(out *document.Builder) {
		out.Key("model").String(model).Key("model_endpoint_type").String(provider).Key("handle").String(choice.Handle)
		if endpoint := endpointOf(choice); endpoint != "" {
			out.Key("model_endpoint").String(endpoint)
		}
		out.Key("context_window").Int(int64(cmp.Or(choice.ContextWindow, defaultWindow))).Key("put_inner_thoughts_in_kwargs").Bool(false)
	})
}

func embeddingOf(choice agent.ModelChoice) []byte {
	handle := cmp.Or(choice.Embedding, defaultEmbeddingHandle)
	provider, model, _ := strings.Cut(handle, "/")
	return document.Make(func(out *document.Builder) {
		out.Key("embedding_endpoint_type").String(provider).Key("embedding_model").String(model).Key("handle").String(handle)
		if endpoint := embeddingEndpointOf(choice); endpoint != "" {
			out.Key("embedding_endpoint").String(endpoint)
		}
		out.Key("embedding_dim").Int(int64(cmp.Or(choice.EmbeddingDimension, defaultDimension)))
	})
}

func checkChoice(choice agent.ModelChoice) error {
	for _, chosen := range []struct {
		handle, endpoint, option string
		providers                []string
	}{
		{choice.Handle, endpointOf(choice), "model's", modelProviders.OneOf},
		{choice.Embedding, embeddingEndpointOf(choice), "embedding", embeddingProviders.OneOf},
	} {
		switch provider, model, _ := strings.Cut(chosen.handle, "/"); {
		case chosen.handle == "":
		case model == "" || !slices.Contains(chosen.providers, provider):
			return refusal.BadOption.Because("Letta does not know the model %q.", chosen.handle).
				Try("Write it as provider/model, with one of these providers: %s.", strings.Join(chosen.providers, ", "))
		case chosen.endpoint == "" && needsEndpoint(provider):
			return refusal.BadOption.Because("The model %q needs an endpoint, or Letta would send its requests to OpenAI.", chosen.handle).
				Try("Give the %s endpoint too: the address at which the Letta server reaches %s.", chosen.option, provider)
		}
	}
	if choice.ContextWindow < 0 || choice.EmbeddingDimension < 0 {
		return refusal.BadOption.Because("A context window and an embedding dimension must be positive.")
	}
	return nil
}

// handleOf finds Letta's handle for the model that another platform names, or "".
// endpoint is the user's choice: the source's own is a stranger's.
func handleOf(model *agent.Model, endpoint string) string {
	name := model.Name.Peek()
	if strings.Contains(name, "/") {
		if checkChoice(agent.ModelChoice{Handle: name, Endpoint: endpoint}) != nil {
			return ""
		}
		return name
	}
	for _, family := range []struct{ prefix, provider string }{
		{"gpt-", "openai"}, {"o1", "openai"}, {"o3", "openai"}, {"o4", "openai"}, {"claude-", "anthropic"},
		{"gemini-", "google_ai"}, {"grok-", "xai"}, {"deepseek-", "deepseek"},
	} {
		if strings.HasPrefix(name, family.prefix) {
			return family.provider + "/" + name
		}
	}
	return ""
}

// setModel changes only what the user chose. A new model takes nothing from the
// old one's settings, least of all its endpoint.
func setModel(a *agent.Agent, choice agent.ModelChoice) (patches []document.Patch, err error) {
	if err := checkChoice(choice); err != nil {
		return nil, err
	}
	config := a.Source.Get("llm_config")
	switch {
	case choice.Handle != "":
		patches = append(patches, document.Set(a.Source, "llm_config", configOf(choice)), document.Delete(a.Source.Get("model_settings")))
	case choice.Endpoint != "":
		patches = append(patches, document.Set(config, "model_endpoint", document.Quote(choice.Endpoint)))
		fallthrough
	default:
		if choice.ContextWindow > 0 {
			patches = append(patches, document.Set(config, "context_window", document.NewBuilder(0).Int(int64(choice.ContextWindow)).Bytes()))
		}
	}
	if choice.Embedding != "" || choice.EmbeddingEndpoint != "" || choice.EmbeddingDimension != 0 {
		for _, holder := range append(slices.Collect(a.Source.Doc().Root().Get("sources").Objects()), a.Source) {
			patches = append(patches, document.Set(holder, "embedding_config", embeddingOf(choice)))
		}
	}
	return patches, nil
}
