#!/usr/bin/env bash
# npm run lint: Biome, the type checker, clang-format and clang-tidy.
set -euo pipefail
cd "$(dirname "$0")/.."

npx biome check --error-on-warnings
npx tsc
git ls-files -z '*.c' '*.h' '*.cpp' '*.cu' '*.cuh' ':!tests/data' | xargs -0 clang-format --dry-run --Werror

# The verifier and the benchmark include NVIDIA's header. Only Emscripten knows export_name.
cuda=$(node -e "import('./tests/bench/cuda-header.js').then((m) => console.log(m.findCudaHeader()))" | tail -n 1)
git ls-files -z '*.c' '*.cpp' ':!tests/data' ':!c-src/wasm/zstd.c' |
  xargs -0 -I {} -P "$(getconf _NPROCESSORS_ONLN)" clang-tidy --quiet {} -- -Wno-unknown-attributes -I c-src -isystem "$cuda" 2>&1 |
  sed '/warnings\? generated/d'
