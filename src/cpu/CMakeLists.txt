target_sources(
    libz486xl
    PRIVATE access.c blocks.c breakpoints.c cpu.c decode.c devices.c idle.c interrupt.c opcodes.c paging.c patches.c
            inspect.c observer.c run.c segments.c stale_code.c task.c transfer.c
            exec/arithmetic.c exec/bits.c exec/branch.c exec/decimal.c exec/escape.c exec/exec.c
            exec/flag_control.c exec/move.c exec/pentium.c exec/stack.c exec/string.c exec/system.c
            threaded/data.c threaded/escape.c threaded/flags.c threaded/flow.c threaded/string.c
            threaded/threaded.c
            timing/bus.c timing/caches.c timing/fetch.c timing/issue.c timing/load_pipe.c timing/sequencer.c
            timing/memo.c timing/record.c timing/replay.c timing/stages.c
            timing/microcode.c timing/pipeline.c timing/port.c timing/rules.c timing/decode_entry.c
            timing/tags.c timing/timing.c timing/x87_timing.c timing/x87_work.c)
add_subdirectory(x87)
