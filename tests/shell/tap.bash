#!/usr/bin/env bash
# Sourced by the shell tests. run_tests calls each test_ function in a new directory, and prints
# TAP. NFH_TESTS, if set, names the functions to call.

top=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
export example=$top/examples/cobblestones.png

# assert_failure TEXT COMMAND...
assert_failure() {
  local output
  if output=$("${@:2}" 2>&1) || [[ $output != *"$1"* ]]; then
    printf 'expected a failure with "%s", but got: %s\n' "$1" "$output" >&2
    return 1
  fi
}

# assert_pixel FILE X,Y R,G,B
assert_pixel() {
  [ "$(magick "$1" -format "%[fx:round(255*p{$2}.r)],%[fx:round(255*p{$2}.g)],%[fx:round(255*p{$2}.b)]" \
    info:)" = "$3" ]
}

# make_ramp FILE writes a slope of 1/255 per pixel, whose normal at strength 255 is 37,128,218.
make_ramp() {
  magick -size 64x8 xc: -fx 'i/255' -depth 8 "png:$1"
}

run_tests() {
  local test_name test_count=0 status=0 test_directory
  for test_name in ${NFH_TESTS:-$(compgen -A function test_)}; do
    test_directory=$(mktemp -d)
    test_count=$((test_count + 1))
    # Inside a condition, bash would ignore -e.
    (
      set -euE
      trap 'echo "${BASH_SOURCE[0]}:$LINENO: failed: $BASH_COMMAND" >&2' ERR
      cd "$test_directory"
      "$test_name"
    ) >&2
    case $? in
      0) echo "ok $test_count - $test_name" ;;
      *) echo "not ok $test_count - $test_name" && status=1 ;;
    esac
    rm -rf "$test_directory"
  done
  echo "1..$test_count"
  return "$status"
}
