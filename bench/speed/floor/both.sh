#!/usr/bin/env bash
# Starts both sides of the store at once, and takes the steps.
# Arguments: the repository, head, base, a new folder, Chromium's path, and the first of six free ports.
set -eum
floor=$(dirname "$0")
repository=$1 folder=$4 chromium=$5 port=$6
mkdir "$folder"
groups=()
trap 'kill -- "${groups[@]}"' EXIT
doors=()
for ref in "$2" "$3"; do
  git -C "$repository" archive --output "$folder/$port.tar" "$ref"
  PORT=$port sh "$floor/side.sh" "$folder/$port.tar" "$folder/$port" </dev/null &
  groups+=("-$!")
  doors+=("127.0.0.1:$((port + 1))")
  port=$((port + 3))
done
node "$floor/steps.mjs" "$chromium" "${doors[@]}"
