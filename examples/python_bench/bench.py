"""Plays a trace access by access, as a bench would, and finds its slowest command.

python3 bench.py TRACE
"""

import sys

import z486xl


def main(path: str) -> None:
    starts: list[int] = []
    with z486xl.Voodoo() as voodoo, z486xl.Trace(path) as trace:
        if trace.state_path:
            voodoo.load_state(trace.state_path)
        voodoo.observe(lambda event: starts.append(event.clock) if event.name == "cmd" else None)
        for access in trace:
            # Give the same access to your own design here, and compare the answers to reads.
            voodoo.access(access)
        voodoo.run_until_idle()

        print(f"{voodoo.clock} clocks, {voodoo.counters()['pixelsOut']} pixels")
        ends = [*starts[1:], voodoo.clock]
        lengths = [end - start for start, end in zip(starts, ends, strict=False)]
        if lengths:
            print(f"Command {lengths.index(max(lengths)) + 1} is slowest: {max(lengths)} clocks")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    try:
        main(sys.argv[1])
    except z486xl.Error as error:
        sys.exit(str(error))
