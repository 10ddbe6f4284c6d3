version: "2"

linters:
  default: standard
  enable:
    - errorlint
    - gosec
    - nolintlint
    - revive
    - unconvert
  settings:
    gosec:
      excludes:
        - G115 # every length and offset is bounded by core/limit before it is narrowed
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: context-as-argument
        - name: context-keys-type
        - name: dot-imports
        - name: error-naming
        - name: error-return
        - name: errorf
        - name: increment-decrement
        - name: indent-error-flow
        - name: package-comments
        - name: range
        - name: receiver-naming
        - name: superfluous-else
        - name: time-naming
        - name: unreachable-code
        - name: var-declaration
        - name: var-naming
  exclusions:
    rules:
      # Tests read fixtures by path, seed their randomness and plant fake credentials.
      - path: _test\.go
        linters: [gosec]
        text: "^G(101|304|404|703):"

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
