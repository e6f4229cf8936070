# shellcheck shell=bash
# What the scripts in tools/ and .ci/run share.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
PATH=$PATH:/usr/sbin:/sbin # for fsck.fat

die() {
    echo "$*" >&2
    exit 2
}

is_present() {
    case $1 in
    command) command -v "$2" >/dev/null ;;
    library) pkg-config --exists "$2" 2>/dev/null ;;
    file) [[ -e $2 ]] ;;
    esac
}

# A release may have dropped a package. What needs it is then left out, or skipped, and says so.
install_known() {
    local package known=()
    for package; do
        if [[ $(apt-cache --no-all-versions show "$package" 2>/dev/null) ]]; then
            known+=("$package")
        else
            echo "This release has no package $package."
        fi
    done
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${known[@]}"
}

# need_packages GROUP...: installs what is missing from those groups of tools/packages.txt.
need_packages() {
    local group package kind name answer missing=() as_root=()
    while read -r group package kind name; do
        if [[ " $* " == *" $group "* ]] && ! is_present "$kind" "$name"; then
            missing+=("$package")
        fi
    done <"$root/tools/packages.txt"
    ((${#missing[@]})) || return 0

    echo "Missing packages: ${missing[*]}" >&2
    is_present command apt-get || die "There is no apt here: install their equivalents and try again."
    if ((EUID != 0)); then
        is_present command sudo || die "There is no sudo here: install them as root and try again."
        if [[ -t 0 ]]; then
            read -r -p "Install them with sudo apt-get? [y/N] " answer
            [[ $answer == [Yy]* ]] || die "Nothing was installed."
            as_root=(sudo)
        elif [[ ${CI-} == true ]]; then
            as_root=(sudo --non-interactive)
        else
            die "Install them with: sudo apt-get install ${missing[*]}"
        fi
    fi
    {
        "${as_root[@]}" apt-get update -qq &&
            install_known "${missing[@]}"
    } </dev/null >&2 || die "Could not install: ${missing[*]}"
}

# The tools that test and check the debugger's page, at the versions in package-lock.json.
need_node_modules() {
    [[ $root/node_modules/.package-lock.json -nt $root/package-lock.json ]] ||
        npm ci --prefix "$root" --ignore-scripts --no-audit --no-fund >&2
}

# configure FOLDER [CMAKE-OPTION...]: always afresh, so that newly installed libraries are found.
configure() {
    local folder=$root/$1 generator=()
    shift
    [[ -e $folder/CMakeCache.txt ]] || generator=(-G Ninja)
    cmake -S "$root" -B "$folder" "${generator[@]}" --log-level=NOTICE "$@" >/dev/null
}

# configure_bare FOLDER [CMAKE-OPTION...]: the same, with every optional library turned off.
configure_bare() {
    local off
    mapfile -t off < <(sed -n 's/^option(\(\w*\) "Use .* ON)$/-D\1=OFF/p' "$root/CMakeLists.txt")
    configure "$@" "${off[@]}"
}

# build FOLDER [TARGET...]: standard output is kept for results.
build() {
    cmake --build "$root/$1" --parallel "$(nproc)" --target "${2-all}" "${@:3}" >&2
}

# run_tests FOLDER [CTEST-OPTION...]: ends with the tests that were skipped, and why.
run_tests() {
    local folder=$root/$1 status=0
    shift
    ctest --test-dir "$folder" --parallel "$(nproc)" --output-on-failure --no-tests=error \
        --timeout 600 "$@" || status=$?
    awk '/^\[ RUN +\] / { name = $NF }
         sub(/^skipped: /, "") { if (!count++) print "\nSkipped:"; print "  " name ": " $0 }' \
        "$folder/Testing/Temporary/LastTest.log"
    return "$status"
}

# compare_run NAME KEY ARGUMENT...: build/z486xl and the command in $other must both succeed, with
# the same report. KEY is shown, and must be neither missing nor 0. Files go into $results.
# shellcheck disable=SC2154 # the caller sets both
compare_run() {
    local name=$1 key=$2 ours=$results/$1.host.json theirs=$results/$1.other.json
    shift 2
    if build/z486xl "$@" --report "$ours" >"$results/$name.log" 2>&1 &&
        "${other[@]}" "$@" --report "$theirs" >>"$results/$name.log" 2>&1 &&
        diff "$ours" "$theirs" && grep -qE "^  \"$key\": [1-9]" "$theirs"; then
        echo "same    $name: $(grep -E "^  \"($key|crc_state)\"" "$theirs" | xargs)"
    else
        echo "FAILED  $name: see $results/$name.*"
        return 1
    fi
}

# compare_hosts: does that for the traces and the demo, in both timings.
compare_hosts() {
    local timing status=0
    for timing in exact fast; do
        compare_run "traces-$timing" pass regress traces --timing "$timing" || status=1
        compare_run "demo-$timing" swaps --headless --settings none --stop-after 6s \
            --timing "$timing" || status=1
    done
    return "$status"
}
