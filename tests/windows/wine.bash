# shellcheck shell=bash disable=SC2034,SC2154 # tests/windows/run shares variables with this file.
# The Wine prefix, the cross-built GIMP and the input files of tests/windows/run.

name=normal-from-height
fixtures=$(mktemp -d)
zip_directory=$fixtures/zip
input_directory=$fixtures/Eingabe高
timeout_seconds=300

# Wine names the home directory after USER.
export USER=Jörg高 LC_ALL=C.UTF-8 WINEPREFIX=$fixtures/wine WINEDEBUG=-all
export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
# Debian's Wine 10.0 aborts if TMPDIR is set.
unset TMPDIR XDG_DATA_HOME GIMP3_DIRECTORY LANGUAGE
app_data=$WINEPREFIX/drive_c/users/$USER/AppData
program_directory="$app_data/Local/Programs/Normal From Height"
profiles=("$app_data"/Roaming/GIMP/3.{0,2} "$app_data/Local/Packages/GIMP.0/LocalCache/Roaming/GIMP/3.0")
uninstall_key='HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\normal-from-height'
initial_path='%USERPROFILE%\bin'
gimp_options=(-i -d -f --quit --batch-interpreter procedure-runner -b)

wait_until() {
  local deadline=$((SECONDS + timeout_seconds))
  until "$@"; do
    [ $SECONDS -lt $deadline ] || { echo "'$*' failed for $timeout_seconds s" >&2 && return 1; }
    sleep 1
  done
}

get_user_path() {
  wine reg query 'HKCU\Environment' /v Path | LC_ALL=C sed -n 's/.*REG_EXPAND_SZ *\(.*\)\r/\1/p'
}

set_user_path() {
  wine reg add 'HKCU\Environment' /v Path /t REG_EXPAND_SZ /d "$1" /f
}

# The uninstaller restarts itself from a temporary copy, so the first process exits early.
run_uninstaller() {
  wine "$program_directory/uninstall.exe" /S
  wait_until test ! -e "$program_directory"
  wait_until assert_failure '' wine reg query "$uninstall_key"
}

# run_windows_gimp OUTPUT-DIRECTORY COMMAND. With a language set, GIMP needs a terminal, whose
# escape sequences are removed from the log.
run_windows_gimp() {
  local command=(wine "$gimp_prefix/bin/gimp-console-3.0.exe" "${gimp_options[@]}" "$2")
  set -o pipefail
  NFH_INPUT=Z:$input_directory NFH_OUTPUT=Z:$1 WINEPATH=Z:$gimp_prefix/bin \
    timeout $((3 * timeout_seconds)) script -qec "${command[*]@Q}" /dev/null </dev/null |
    sed 's/\x1b\[1C/ /g; s/\x1b\[[?;0-9]*[A-Za-z]//g'
}

# has_rendered_preview TITLE. Unlike the widgets, the shaded preview has many colors.
has_rendered_preview() {
  local window
  window=$(xdotool search --onlyvisible --name "^$1\$") &&
    import -window "$window" dialog.png &&
    [ "$(magick dialog.png -crop 40%x50%+50+150 -format %k info:)" -gt 100 ]
}

# click_ok_button TITLE. Wine has no accessibility bus, and GTK cannot load its keyboard layout,
# so the button is found by its offset from the bottom right corner.
click_ok_button() {
  local WINDOW WIDTH HEIGHT
  eval "$(xdotool search --onlyvisible --name "^$1\$" getwindowgeometry --shell)"
  xdotool mousemove --window "$WINDOW" $((WIDTH - 160)) $((HEIGHT - 49)) click 1
}

write_input_files() {
  mkdir "$input_directory"
  magick "$example" -crop 96x80+0+0 +repage "$input_directory/Höhe高.png"
  magick "$input_directory/Höhe高.png" "$input_directory/Foto.jpg"
  magick "$input_directory/Höhe高.png" -depth 16 -compress zip "$input_directory/Gelände.tif"
}

compile_procedure_runner() {
  local directory=${profiles[0]}/plug-ins/procedure-runner flags
  read -ra flags < <(PKG_CONFIG_LIBDIR=$gimp_prefix/lib/pkgconfig pkg-config --cflags --libs gimp-3.0)
  mkdir -p "$directory"
  clang-22 --target=x86_64-w64-mingw32ucrt -fuse-ld=lld-22 -mwindows -std=c23 \
    "$top/tests/windows/procedure-runner.c" "${flags[@]}" -o "$directory/procedure-runner.exe"
}

set_up() {
  local packages
  packages=$("$top/scripts/package" windows "$fixtures")
  installer=${packages#*$'\n'}
  unzip -q "${packages%$'\n'*}" -d "$zip_directory"
  gimp_prefix=$("$top/packaging/windows/build-dependencies")/prefix
  write_input_files

  wineboot --init
  wineserver --wait
  # A persistent server saves starting Wine's services for every command.
  wineserver --persistent
  mkdir -p "${profiles[@]}" "$app_data/Roaming/GIMP/2.10"
  compile_procedure_runner
  set_user_path "$initial_path"
  # The second run is an upgrade.
  wine "$installer" /S
  touch "${profiles[0]}/plug-ins/$name/obsolete"
  wine "$installer" /S
}

tear_down() {
  wineserver --kill
  rm -rf "$fixtures"
}
