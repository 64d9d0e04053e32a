# Needs Go and make. Only `lint` and `generate` also need Node.

export CGO_ENABLED := 0

# No fused multiply-add, so that every processor gives the same numbers.
EXACT := -gcflags=all=-d=fmahash=qn
BUILD_FLAGS := $(EXACT) -trimpath

LINT_VERSION := v2.15.0
GOLANGCI_LINT ?= .tools/golangci-lint-$(LINT_VERSION)

VERSION := $(shell sed -n 's/^const Version = "\(.*\)"/\1/p' version.go)
TARGETS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64

.PHONY: build dist record-release run test bench lint generate check-generated

# Build bin/schedlab.
build:
	go build $(BUILD_FLAGS) -o bin/schedlab ./cmd/schedlab

# Build an archive for each target in dist.
dist:
	@VERSION="$(VERSION)" BUILD_FLAGS="$(BUILD_FLAGS)" scripts/dist $(TARGETS)

# Record the backup and the bundle that later releases must open.
record-release:
	go test ./cmd/schedlab -run TestEveryReleaseOpens -record "$(VERSION)"

# Serve the platform. Pass flags as in: make run ARGS="--addr 127.0.0.1:9000"
run: build
	@test -n "$$DATABASE_URL" || scripts/need postgres
	@bin/schedlab serve $(ARGS)

# Run every test, with a real PostgreSQL and a real Chromium. The manual's examples use curl and Python.
test:
	@scripts/need postgres chromium curl python3
	RAPID_SEED=1 go test -timeout 30m ./...

# Reproduce docs/performance.md. It needs Python 3, g++ and SimGrid's headers.
bench: build
	@scripts/need postgres chromium
	python3 bench/engine.py bin/schedlab
	python3 bench/features.py bin/schedlab
	go test $(EXACT) -p 1 -run '^$$' -bench . -timeout 2h ./...

lint: $(GOLANGCI_LINT) web/node_modules
	go vet ./...
	$(GOLANGCI_LINT) run ./...
	cd web && npx tsc -p .

# Rewrite the generated files, which are committed.
generate: web/node_modules
	cd web && node lib/build.js
	go tool templ generate -path web -log-level warn
	go generate ./...
	scripts/notices >NOTICES.txt

# Fail if `make generate` changes anything.
check-generated:
	@state() { git ls-files -z --cached --others --exclude-standard | xargs -0 cksum 2>/dev/null; }; \
	before=$$(state); $(MAKE) generate || exit; \
	test "$$before" = "$$(state)" || { git status --short; echo "Generated files were out of date: commit them."; exit 1; }

.tools/golangci-lint-$(LINT_VERSION):
	GOBIN="$(CURDIR)/.tools" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)
	mv .tools/golangci-lint $@

web/node_modules: web/package-lock.json
	cd web && npm ci --no-audit --no-fund
	@touch $@
