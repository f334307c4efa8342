# shellcheck shell=bash
# bash page.sh PAGE FOLDER: runs the commands of one page in this shell, and keeps their output in
# FOLDER. They share its variables and functions, so ours begin with page_.
set -o pipefail
page_path=$1 page_outputs=$2 page_command='' page_shown='' page_line=0

# What would change the machine or the build, or call another machine.
page_beyond='(^|[ ;(])(sudo|apt|apt-get|tests/run|\.ci/run)[[:space:]]|/dev/video|meson .*-C build|[a-z]://[^/$]'
page_loopback='://([^ /]*@)?(localhost|127\.0\.0\.1)[:/[:space:]]'

# For the files in pages/.

# skip REASON
skip() {
  echo "$1"
  exit 77
}

# requires PROGRAM...: skips the page if one is missing.
requires() {
  local program
  for program; do
    command -v "$program" >/dev/null || skip "needs $program"
  done
}

# simulate PROPERTY=VALUE...: prints the tracks of actsimsrc as CSV.
simulate() {
  gst-launch-1.0 -q actsimsrc "$@" ! actenc format=csv types=state ! fdsink
}

# film FILE: makes a short video of one moving ball.
film() {
  gst-launch-1.0 -q videotestsrc pattern=ball num-buffers=60 ! video/x-raw,format=I420 \
    ! x264enc speed-preset=ultrafast ! mp4mux ! filesink location="$1"
}

page_fail() {
  printf '%s:%s: %s\n%s\n' "${page_path##*/}" "$page_line" "$1" "$page_command"
  [[ ! -s $page_outputs/$page_line ]] || { echo "It printed:" && head -40 "$page_outputs/$page_line" | cut -c1-300; }
  exit 1
}

page_squeeze() {
  tr -s '[:space:]' ' ' | sed 's/^ //; s/ $//'
}

# Whether the output is what the page shows, in which ... stands for anything.
page_output_matches() {
  local pattern
  pattern=$(page_squeeze <<<"$page_shown" | sed 's/[][\\*?()|+@!]/\\&/g; s/ \?\.\.\. \?/*/g')
  # shellcheck disable=SC2053
  [[ $(page_squeeze <"$page_outputs/$page_line") == $pattern ]]
}

# Whether the command so far is a whole one. An open here-document gives only a warning.
page_command_is_whole() {
  [[ $page_command != *\\$'\n' && -z $(bash -n <<<"$page_command" 2>&1) ]]
}

page_eval() {
  eval "$page_command"
}

page_run_command() {
  local page_status=0 page_output=$page_outputs/$page_line
  page_command_is_whole || page_fail "this is no shell command; put other text in a fence with a language"
  [[ $page_command != *'# '@(needs|takes)' '* ]] || return 0
  [[ ! $page_command =~ $page_beyond || $page_command =~ $page_loopback ]] ||
    page_fail "it reaches outside the test; give it a stand-in, or a comment of what it needs"
  page_eval >"$page_output" 2>&1 || page_status=$?

  if [[ $page_command == *'# fails'* ]]; then
    ((page_status)) || page_fail "it did not fail"
  elif ((page_status != 0 && page_status != 128 + 13)); then # SIGPIPE comes of head
    page_fail "it ended with status $page_status"
  elif grep -qE '^ERROR: |-(CRITICAL|WARNING) \*\*|^WARNING: erroneous' "$page_output"; then
    page_fail "it reported an error"
  fi
  [[ $page_shown != *[![:space:]]* ]] || page_output_matches || page_fail "the page shows other output"
}

page_end_command() {
  [[ -z $page_command ]] || page_run_command
  page_command='' page_shown=''
}

# page_take_code LINE: one line of a block of commands.
page_take_code() {
  if [[ $page_command ]] && [[ -z $page_shown ]] && ! page_command_is_whole; then
    page_command+=$1$'\n'
  elif [[ $page_prompted && $1 != '$ '* ]]; then
    page_shown+=$1$'\n'
  elif [[ $1 ]]; then
    page_end_command
    [[ $1 != '$ '* ]] || page_prompted=yes
    page_command=${1#'$ '}$'\n' page_line=$page_number
  fi
}

page_end_block() {
  page_end_command
  page_prompted='' page_block='' page_file=''
}

# page_begin_fence LINE
page_begin_fence() {
  page_end_block
  read -r page_block page_file <<<"${1#*'```'}"
  [[ $page_block == @(sh|bash|shell|console) ]] && page_block=commands || page_block=text
  [[ -z $page_file ]] || : >"$page_file"
}

page_take_line() {
  if [[ $1 =~ ^\ *\`\`\` ]]; then
    if [[ $page_block == @(commands|text) ]]; then page_end_block; else page_begin_fence "$1"; fi
  elif [[ $page_file ]]; then
    printf '%s\n' "$1" >>"$page_file"
  elif [[ $page_block == commands ]]; then
    page_take_code "$1"
  elif [[ $page_block == text ]]; then
    return
  elif [[ $page_block == indented && ($1 == '    '* || -z $1) ]] || [[ -z $page_previous && $1 == '    '* ]]; then
    page_block=indented
    page_take_code "${1#'    '}"
  else
    page_end_block
  fi
}

trap 'kill $(jobs -p) 2>/dev/null || true' EXIT
page_name=${page_path##*/}
page_stand_ins=$(dirname "$0")/pages/${page_name%.md}.sh
if [[ -f $page_stand_ins ]]; then
  set -e
  # shellcheck disable=SC1090
  source "$page_stand_ins"
  set +e
fi

mapfile -t page_lines <"$page_path"
page_number=0 page_previous='' page_prompted='' page_block='' page_file=''
for page_text in "${page_lines[@]}"; do
  ((++page_number))
  page_take_line "$page_text"
  page_previous=$page_text
done
page_end_block

# A page's own checks of what its commands have made.
if declare -F check >/dev/null; then
  echo "The commands passed, and now their results are checked"
  set -e
  check
fi
