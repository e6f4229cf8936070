#!/bin/sh
# build.sh PREFIX: builds obj_dir/Vbench, against the z486xl that is installed in PREFIX.
set -eu
prefix=${1:-/usr}
package=$prefix/share/z486xl/systemverilog

verilator --binary --top-module bench -CFLAGS "-I$prefix/include" -LDFLAGS -lz486xl \
    "$package/z486xl_pkg.sv" "$package/z486xl_dpi.c" "$(dirname "$0")/bench.sv"
