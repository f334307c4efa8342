# shellcheck shell=bash
# shellcheck source=tests/manual/pages/brokers.sh
source "$(dirname "${BASH_SOURCE[0]}")/brokers.sh"

check() {
  [[ $(grep -c '"track-end"' north.jsonl) == 40 && $(grep -c '"track-end"' south.jsonl) == 40 ]]
}
