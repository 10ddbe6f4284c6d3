# Needs only Go, Node and make.
#
#   make run     build, and serve the page on loopback (PORT=3000 chooses the port)
#   make build   fill dist/, reproducibly
#   make test    run the tests: test-go, test-wasm, test-node and test-browser
#   make lint    golangci-lint, ESLint and tsc
#   make bench   time the module beside the baseline, and the page; see scripts/bench/README.md
#   make hostile time hostile files beside honest ones at the limit; see scripts/bench/README.md
#   make fuzz    run each fuzz target for FUZZTIME
#   make vectors write testdata/vectors again
#
# Two switches add checks to the tests. Those checks then fail, and never skip, if they cannot run.
#
#   UNBALE_CORPUS   the absolute path of a folder of real exports
#   UNBALE_ORACLE   the folder of Eliza's own importer; `make oracle` installs it in .cache/oracle
export UNBALE_CORPUS UNBALE_ORACLE

FUZZTIME ?= 30s
GOLANGCI_VERSION := v2.16.0

GO_SOURCES := go.mod go.sum $(shell find core wasm scripts/tighten -type f -not -name '*_test.go' -not -path '*/testdata/*')
NODE_MODULES := node_modules/.package-lock.json
GOLANGCI := .cache/golangci-lint-$(GOLANGCI_VERSION)/golangci-lint
WITH_CHROME := CHROME_PATH=$$(node scripts/chrome.mjs) && export CHROME_PATH &&

.PHONY: build run test test-go test-wasm test-node test-browser test-engines test-limits hostile lint lint-go lint-web bench bench-wide fuzz vectors oracle clean
.DELETE_ON_ERROR:

build: .cache/unbale.wasm .cache/types/built $(NODE_MODULES)
	npx esbuild scripts/build/main.ts --bundle --platform=node --format=esm --packages=external --outfile=.cache/build.mjs --log-level=warning
	node .cache/build.mjs

run: build
	node dist/lib/cli.js serve $(if $(PORT),--port $(PORT))

test: test-go test-wasm test-node test-browser

test-go:
	go test ./...

# The step after the compiler needs the names that `go test` would strip.
test-wasm: .cache/bin/wasmbrowsertest .cache/bin/tighten $(NODE_MODULES)
	$(WITH_CHROME) GOOS=js GOARCH=wasm go test -short -ldflags=-s=false -exec "'$(CURDIR)/scripts/tools/run-in-browser'" ./core/... ./wasm

test-node: build
	$(WITH_CHROME) node --test --test-reporter=spec --test-concurrency=2 tests/node/*.test.mjs

test-browser: build
	$(WITH_CHROME) npx playwright test

# Not part of `make test`: it needs Debian's firefox-esr, webkit2gtk-driver, xvfb and xauth.
test-engines: build
	node --test --test-reporter=spec tests/engines/*.test.mjs

# Not part of `make test`: the vectors for the limits at their usual size need 1.2 GB of disk and some minutes.
test-limits: build
	go run ./scripts/vectors -large
	go test -count=1 ./core -run TestVectors -vectors large
	GOOS=js GOARCH=wasm go test -count=1 -exec "env -i PATH='$(PATH)' '$(shell go env GOROOT)/lib/wasm/go_js_wasm_exec'" ./core -run TestVectors -vectors large
	UNBALE_VECTORS=large node --test --test-reporter=spec tests/node/vectors.test.mjs

lint: lint-go lint-web

lint-go: $(GOLANGCI)
	$(GOLANGCI) run ./core/... ./scripts/...
	GOOS=js GOARCH=wasm $(GOLANGCI) run ./wasm/...

lint-web: $(NODE_MODULES)
	npx eslint --max-warnings 0
	npx tsc

bench: build
	$(WITH_CHROME) node scripts/bench/compare.mjs --lib dist/lib $(BENCH) && node scripts/bench/page.mjs

bench-wide: build
	$(WITH_CHROME) node scripts/bench/cold.mjs && node scripts/bench/extremes.mjs && node scripts/bench/features.mjs $(BENCH)

hostile: build
	node scripts/bench/hostile.mjs $(BENCH)

fuzz:
	@set -e; for package in $$(go list ./...); do \
		targets=$$(go test -list '^Fuzz' $$package); \
		for target in $$(echo "$$targets" | grep '^Fuzz'); do \
			echo "$$package $$target"; go test -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 10x $$package; \
		done; \
	done

vectors:
	go run ./scripts/vectors

oracle: .cache/oracle/installed

clean:
	rm -rf .cache dist test-results testdata/large

.cache/unbale.wasm: $(GO_SOURCES) .cache/bin/tighten
	rm -f $@.part
	GOOS=js GOARCH=wasm go build -trimpath -buildvcs=false -ldflags='-w -buildid=' -o $@.part ./wasm
	.cache/bin/tighten $@.part
	mv $@.part $@

.cache/types/built: $(wildcard web/api/*.ts) tsconfig.json tsconfig.types.json $(NODE_MODULES)
	rm -rf $(@D)
	npx tsc --project tsconfig.types.json
	touch $@

.cache/bin/tighten: $(wildcard scripts/tighten/*.go)
	go build -buildvcs=false -o $@ ./scripts/tighten && touch $@

.cache/bin/wasmbrowsertest: scripts/tools/go.mod
	go build -C scripts/tools -o '$(CURDIR)/$@' github.com/agnivade/wasmbrowsertest && touch $@

$(GOLANGCI):
	GOBIN='$(CURDIR)/$(@D)' go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_VERSION)

.cache/oracle/installed: $(wildcard scripts/oracle/*)
	node scripts/oracle/setup.mjs $(@D)
	touch $@

$(NODE_MODULES): package-lock.json
	npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error
