module github.com/unbale/unbale

go 1.26.0

require (
	github.com/cosmos/go-bip39 v1.0.0
	github.com/go-json-experiment/json v1.27.2
	github.com/google/uuid v1.6.0
	github.com/klauspost/compress v1.20.5
	golang.org/x/crypto v0.60.0
	golang.org/x/text v0.44.0
)
