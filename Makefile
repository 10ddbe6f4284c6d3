# Needs only Go, Node and make.

GO_SOURCES := go.mod go.sum $(shell find core wasm scripts/directjumps -name '*.go' -not -name '*_test.go')

.PHONY: build
build: .cache/unbale.wasm node_modules/.package-lock.json
	npx esbuild scripts/build/main.ts --bundle --platform=node --format=esm --packages=external --outfile=.cache/build.mjs --log-level=warning
	node .cache/build.mjs

.cache/unbale.wasm: $(GO_SOURCES)
	mkdir -p .cache && rm -f $@.part
	GOOS=js GOARCH=wasm go build -trimpath -buildvcs=false -ldflags='-s -w -buildid=' -o $@.part ./wasm
	go run ./scripts/directjumps $@.part
	mv $@.part $@

node_modules/.package-lock.json: package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund
