# shellcheck shell=bash
# Lets testlib and CMS programs judge under the Kattis protocol. `run` calls these functions.
#
# A function that judges returns if its program accepts. Otherwise it ends the script: with 43 for a
# wrong output, and with 1 for a fault of the judge. Its arguments are the function that starts the
# program, and then the beginnings of the lines with which the program's runtime reports a crash.

NUMBER='^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)(e[+-]?[0-9]+)?$'
REJECTION="^(wa|wrong|incorrect|rejected|not ok|not correct|presentation error|output isn't correct"
REJECTION+='|output is partially correct|translate:wrong|translate:partial)'

absolute() {
  if [[ $1 == /* ]]; then echo "$1"; else echo "$PWD/$1"; fi
}

# Takes INPUT ANSWER FEEDBACK_DIR [FLAGS]. The flag `full_points N` says what a testlib checker gives
# a wholly right output. With `partial_scores`, a partly right output is accepted and earns its part.
# With `worth N`, an accepted output's part of N points is written, as the legacy format wants it.
begin() {
  input=$(absolute "$1") answer=$(absolute "$2") feedback=$(absolute "${3%/}")
  shift 3
  flags=() full_points=${full_points-} partial_scores='' worth='' output=''
  while (($#)); do
    case $1 in
      full_points) full_points=${2-} && shift ;;
      worth) worth=${2-} && shift ;;
      partial_scores) partial_scores=yes ;;
      *) flags+=("$1") ;;
    esac
    shift
  done
  work=$(mktemp -d "$feedback/work.XXXXXX") || exit 1
  trap finish EXIT
  # A redirection that fails later would look like a program's exit code 1.
  : >"$work/stdout" && : >"$work/stderr" && mkdir "$work/folder" || exit 1
}

finish() {
  local status=$?
  # The submission's own crash or timeout outranks the checker of a record, so let it end first.
  if [[ -n ${recorded-} ]] && ((status != 42)); then cat >/dev/null; fi
  if [[ -n $worth ]] && ((status == 42)); then write_points || status=1; fi
  rm -rf "$work"
  exit "$status"
}

write_points() {
  local share=1 file=$feedback/score_multiplier.txt
  if [[ -e $file ]]; then share=$(<"$file"); fi
  rm -f "$file"
  LC_ALL=C awk -v share="$share" -v worth="$worth" 'BEGIN { printf "%.17g\n", share * worth }' >"$feedback/score.txt"
}

# Passes on the first of the program's two streams that says anything.
tell() {
  local said=$work/stderr
  [[ -s $said ]] || said=$work/stdout
  head -c 4096 "$said" >>"$feedback/judgemessage.txt"
}

reject() {
  tell
  exit 43
}

fault() {
  tail -c 4096 "$work/stderr" >&2
  echo "the $program $1" | tee -a "$feedback/judgemessage.txt" >&2
  exit 1
}

# The lines of a stream that are not blank, trimmed and in lower case.
lines() {
  LC_ALL=C tr -d '\000' <"$work/$1" | LC_ALL=C tr '[:upper:]' '[:lower:]' |
    LC_ALL=C sed 's/^[[:space:]]*//; s/[[:space:]]*$//; /^$/d'
}

# Whether a condition on the number x holds.
holds() {
  [[ $1 =~ $NUMBER ]] && LC_ALL=C awk -v x="$1" "BEGIN { x += 0; exit !($2) }"
}

# Runtimes exit with 1 or 2 on an uncaught error, and with 0 if it was in another thread.
rule_out_crash() {
  local sign line
  ((code <= 2)) || return 0
  for sign in "$@"; do
    while IFS= read -r line || [[ -n $line ]]; do
      if [[ $line == "$sign"* ]]; then fault crashed; fi
    done <"$work/stderr"
  done
}

# Takes the points and the full points. Checkers print few decimals, so a full score may be a little off.
score() {
  local share
  share=$(LC_ALL=C awk -v points="$1" -v full="$2" 'BEGIN { printf "%.17g", points / full }')
  holds "$share" 'x >= 0 && x <= 1 + 1e-6' || fault "gave $share times the test's full score"
  if holds "$share" 'x >= 1 - 1e-6'; then return; fi
  if [[ -z $partial_scores ]] || holds "$share" 'x == 0'; then reject; fi
  tell
  echo "$share" >"$feedback/score_multiplier.txt" || exit 1
  exit 42
}

# Prints the number that follows the first line of standard error with this beginning.
number_after() {
  local line
  while IFS= read -r line; do
    if [[ $line == "$1"* ]]; then
      line=${line#"$1"} line=${line%%[ )]*}
      if [[ $line =~ $NUMBER ]]; then echo "$line"; fi
      return
    fi
  done <<<"$stderr"
}

# A score or a rejection in words shows that a checker does not speak through its exit code.
rule_out_contradiction() {
  local line first=${stdout%%$'\n'*} cause='exited with 0, which accepts, but printed'
  local word=${first%%[$' \t/:!%']*} rejects=$REJECTION'([^[:alnum:]]|$)' counts_none=$REJECTION'[ :=]*0$'
  local gives_score='^(score|points)[ :=]*[0-9]'
  if [[ $word =~ ^(no|ng|pe|false|fail|failed|invalid)$ ]] || holds "$word" 'x >= 0 && x <= 100'; then
    fault "$cause: $first"
  fi
  while IFS= read -r line; do
    if [[ ($line =~ $rejects && ! $line =~ $counts_none) || $line =~ $gives_score ]] ||
      [[ $line == *'wrong answer'* && $line != ok* ]]; then
      fault "$cause: $line"
    fi
  done <<<"$stdout"$'\n'"$stderr"
}

testlib_verdict() {
  local stdout='' stderr='' percent points=''
  rule_out_crash "$@"
  if [[ -s $work/stdout ]]; then stdout=$(lines stdout); fi
  if [[ -s $work/stderr ]]; then stderr=$(lines stderr); fi
  # `_pc(n)` exits with n, which may be any of the other codes. Above those are the signals.
  ((code < 125)) || fault "crashed, or could not start (exit code $code)"
  percent=$(number_after 'partially correct (')
  if ((code == 7)); then points=$(number_after 'points '); fi
  if [[ -n $full_points && -n $percent ]]; then
    score "$percent" 100
  elif [[ -n $full_points && -n $points ]]; then
    holds "$full_points" 'x == 0' || score "$points" "$full_points"
  elif ((code == 7)) || [[ $'\n'$stderr == *$'\npartially correct'* ]]; then
    fault 'gave partial points, which this problem has no scale for'
  else
    case $code in
      0) rule_out_contradiction ;;
      1 | 2 | 4 | 8) reject ;;
      3) fault 'reported a fault in the test' ;;
      *) fault "exited with code $code, which means nothing in the testlib protocol" ;;
    esac
  fi
}

# Saves the team's output, unless there is one already.
take_output() {
  [[ -z $output ]] || return 0
  output=$work/output
  cat >"$output" || exit 1
}

# Runs a program in a folder of its own, and sets `code`.
start() {
  program=$1 code=0
  (cd "$work/folder" || exit 125; "$@") 2>"$work/stderr" || code=$?
}

testlib_checker() {
  take_output
  start "$1" "$input" "$output" "$answer" </dev/null >"$work/stdout"
  testlib_verdict "${@:2}"
}

cms_checker() {
  local share
  take_output
  start "$1" "$input" "$answer" "$output" </dev/null >"$work/stdout"
  rule_out_crash "${@:2}"
  ((code == 0)) || fault "exited with code $code, where the CMS protocol expects 0"
  share=$(lines stdout) share=${share%%$'\n'*}
  [[ $share =~ $NUMBER ]] || fault 'printed no score from 0 to 1'
  score "$share" 1
}

# Its score counts only as a share, and only in a group that takes one.
kattis_program() {
  program=$1 code=0
  ("$1" "$input" "$answer" "$feedback/" "${flags[@]}") 2>"$work/stderr" || code=$?
  rm -f "$feedback/score.txt"
  if [[ -z $partial_scores ]] || ((code != 42)); then rm -f "$feedback/score_multiplier.txt"; fi
  ((code != 43)) || reject
  ((code == 42)) || fault "exited with code $code, where the Kattis protocol expects 42 or 43"
}

kattis_checker() {
  take_output
  kattis_program "$1" <"$output"
}

kattis_interactor() {
  trap '' PIPE
  kattis_program "$1"
}

# What the interactor writes to its file becomes the output that a checker judges.
testlib_interactor() {
  # A submission that has stopped reading must not kill the interactor.
  trap '' PIPE
  output=$work/output
  : >"$output" || exit 1
  start "$1" "$input" "$output" "$answer"
  testlib_verdict "${@:2}"
  exec >/dev/null
  recorded=yes
}

# DMOJ's own kind of interactor writes no file.
dmoj_interactor() {
  trap '' PIPE
  start "$1" "$input" "$answer"
  testlib_verdict "${@:2}"
}
