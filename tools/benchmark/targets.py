"""The speeds that we aim for, most of them as multiples of version 0.1.0's."""

from dataclasses import dataclass

from .workloads import RAISED_CLOCKS

EXACT, FAST = "--timing=exact", "--timing=fast"


@dataclass
class Target:
    workload: str
    options: list[str]
    goal: str

    @property
    def name(self) -> str:
        return " ".join([self.workload, *self.options])


TARGETS = [
    Target("quake", [EXACT], "2.1 times"),
    Target("quake", [FAST], "1.55 times"),
    Target("doom", [EXACT], "1.3 times"),
    Target("doom", [FAST], "1.1 times"),
    *(
        Target(trace, options, goal)
        for options, goal in (
            ([EXACT], "1.5 times"),
            ([FAST, "--threads=1"], "1.4 times"),
            ([FAST, "--threads=2"], "1.55 times"),
        )
        for trace in ("cave", "level")
    ),
    Target("demo_window", [EXACT], "1.6 times, or real time"),
    Target("demo_upscaled", [FAST, "--threads=2", *RAISED_CLOCKS], "30 frames/s"),
    Target("breakpoint", [EXACT], "4 times"),
    Target("profile", [EXACT], "2 times"),
    Target("events", [EXACT], "5 times"),
    Target("back_swap", [EXACT], "under 0.2 s"),
    Target("far_goto", [EXACT], "under 0.5 s"),
]
