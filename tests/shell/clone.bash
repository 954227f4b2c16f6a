# shellcheck shell=bash disable=SC2154 # tap.bash sets $top.
# A clone of the working tree, including uncommitted changes, for the tests that build the project.

fixtures=$(mktemp -d)
trap 'rm -rf "$fixtures"' EXIT
clone="$fixtures/a clone"
export NFH_SYSTEM=${NFH_SYSTEM:-host} CC=${CC:-$("$top/scripts/find-compiler")}

create_clone() {
  local git=(git --git-dir="$fixtures/origin.git" --work-tree="$top")
  git init --quiet --bare "$fixtures/origin.git"
  "${git[@]}" add --all
  "${git[@]}" -c user.name=test -c user.email=test@example.invalid commit --quiet --message=test
  git clone --quiet "file://$fixtures/origin.git" "$clone"
  (cd "$top" && git -C "$clone" ls-files -z | xargs -0 cp -pf --parents -t "$clone")
}

# copy_objects BUILD-DIRECTORY saves compiling everything again. The clone has the working tree's
# modification times, and the commands have relative paths, so Ninja finds the objects of $NFH_BUILD
# up to date wherever the options are the same.
copy_objects() {
  (cd "$NFH_BUILD" && cp -a --parents -t "$1" .ninja_{log,deps} ui/layouts.[ch] &&
    find src plugin ui -name '*.p' -prune -exec cp -a --parents -t "$1" {} +)
}
