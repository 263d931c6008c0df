#!/bin/sh
# Installs the ten clients that `npm run conformance` asks, one folder each (about 3 GB):
#
#   HARNESS_PREFIX=<folder> sh test/conformance/install-clients.sh
#
# No package script runs, so no client starts outside the isolation. They need Node 24, on the PATH or in
# <folder>/node/bin.
set -eu
: "${HARNESS_PREFIX:?Set HARNESS_PREFIX to the folder to install into.}"
PATH="$HARNESS_PREFIX/node/bin:$PATH"
if [ "$(node -p 'parseInt(process.versions.node)')" -lt 24 ]; then
  echo "Node 24 or later is needed, on the PATH or in $HARNESS_PREFIX/node/bin." >&2
  exit 2
fi

while read -r id package; do
  mkdir -p "$HARNESS_PREFIX/$id"
  npm install --prefix "$HARNESS_PREFIX/$id" --save-exact --ignore-scripts --no-audit --no-fund "$package" </dev/null
done <<LIST
claude-code @anthropic-ai/claude-code@2.1.358
codex @openai/codex@0.177.4
copilot @github/copilot@1.0.102
gemini @google/gemini-cli@0.72.0
opencode opencode-ai@1.19.5
qwen @qwen-code/qwen-code@0.24.4
cline cline@3.0.76
openclaw openclaw@2026.9.6
pi @mariozechner/pi-coding-agent@0.73.1
continue @continuedev/cli@1.5.47
LIST
