"""The Python module, and through it the C API. The argument is the folder of traces."""

import gzip
import sys
import tempfile
import unittest
from pathlib import Path

import z486xl
from z486xl import Access, Buffer, Memory

TRACES = Path(sys.argv.pop())


class VoodooTest(unittest.TestCase):
    def test_whole_accesses_give_a_replays_clocks_counters_and_picture(self):
        for name in ["stream_state", "d20_lfb_read.bin.gz", "d34_fifo_full.bin.gz"]:
            for timing in ["exact", "fast"]:
                with (
                    self.subTest(name, timing=timing),
                    z486xl.Voodoo(timing=timing) as voodoo,
                    z486xl.Replay(TRACES / name, timing=timing) as replay,
                ):
                    voodoo.play(TRACES / name)
                    replay.run()
                    self.assertTrue(replay.done)
                    if timing == "exact":
                        self.assertEqual(voodoo.clock, replay.counters()["clocks"])
                    self.assertLessEqual(voodoo.counters().items(), replay.counters().items())
                    reds = [pixel >> 19 for pixel in replay.frame().pixels]
                    self.assertEqual([pixel >> 11 for pixel in voodoo.buffer().pixels], reds)

    def test_events_are_the_lines_of_the_rtls_log(self):
        lines = []
        with z486xl.Voodoo() as voodoo:
            voodoo.observe(
                lambda event: lines.append([str(event.clock), event.name, *event.values])
            )
            voodoo.play(TRACES / "d04_flat_triangle.bin.gz")
            voodoo.run(1)
        with gzip.open(TRACES / "events/d04_flat_triangle.tsv.gz", "rt") as log:
            expected = [line.split() for line in log][1:]
        self.assertEqual(lines, [line for line in expected if line[1] != "done"])

    def test_an_observers_exception_reaches_the_caller(self):
        with z486xl.Voodoo() as voodoo:
            voodoo.observe(lambda event: 1 // 0)
            self.assertRaises(ZeroDivisionError, voodoo.write, 0x120, 0)

    def test_a_tick_is_one_clock(self):
        with z486xl.Voodoo() as voodoo:
            voodoo.run_until_idle()
            self.assertEqual(voodoo.clock, 64)
            voodoo.write(0x148, 0x123456)
            while not voodoo.tick(Access(False, 0x148)).accepted:
                pass
            answers = [voodoo.tick().data for _ in range(20)]
            self.assertEqual([answer for answer in answers if answer is not None], [0x123456])

    def test_memory_is_written_read_and_reset(self):
        with z486xl.Voodoo(set={"sst.rob": 32}) as voodoo:
            voodoo.play(TRACES / "d03_fastfill.bin.gz")
            voodoo.write_memory(Memory.TEXTURE, 8, b"tex")
            voodoo.write_memory(Memory.FRAME_BUFFER, 2, b"\x34\x12")
            firsts = [voodoo.buffer(which).pixels[1] for which in (Buffer.DISPLAYED, Buffer.BACK)]
            self.assertIn(0x1234, firsts)
            self.assertEqual(voodoo.read_memory(Memory.TEXTURE, 7, 5), b"\0tex\0")
            with self.assertRaisesRegex(z486xl.Error, "past"):
                voodoo.read_memory(Memory.TEXTURE, 8 << 20, 1)
            with self.assertRaisesRegex(z486xl.Error, "VSTA"):
                voodoo.load_state(TRACES / "d03_fastfill.bin.gz")
            self.assertEqual(voodoo.read_memory(Memory.TEXTURE, 8, 3), b"tex")
            voodoo.write(0x124, 0)
            with self.assertRaisesRegex(z486xl.Error, "busy"):
                voodoo.write_memory(Memory.TEXTURE, 0, b"x")
            voodoo.reset()
            self.assertEqual((voodoo.clock, voodoo.read_memory(Memory.TEXTURE, 8, 1)), (0, b"\0"))

    def test_mistakes_raise_errors(self):
        self.assertRaisesRegex(z486xl.Error, "no option", z486xl.Voodoo, colour="red")
        self.assertRaisesRegex(z486xl.Error, "No such file", z486xl.Trace, "gone")
        with tempfile.NamedTemporaryFile() as cut:
            cut.write(gzip.decompress((TRACES / "d22_swap.bin.gz").read_bytes())[:1000])
            cut.flush()
            with self.assertRaisesRegex(z486xl.Error, "truncated"):
                list(z486xl.Trace(cut.name))
            self.assertRaisesRegex(z486xl.Error, "truncated", z486xl.Voodoo().play, cut.name)
        voodoo = z486xl.Voodoo()
        voodoo.close()
        self.assertRaisesRegex(Exception, "closed", voodoo.reset)


class MachineTest(unittest.TestCase):
    def test_it_runs_saves_resets_and_changes_media(self):
        with (
            tempfile.TemporaryDirectory() as folder,
            z486xl.Machine(timing="fast", cd="none") as machine,
        ):
            machine.run(z486xl.CLOCK_HZ)
            self.assertIn("Enter", machine.text())
            self.assertEqual(len(machine.frame().pixels), 720 * 400)
            machine.write_memory(15 << 20, b"mark")
            machine.save(Path(folder, "state"))
            with z486xl.Machine(load_state=Path(folder, "state")) as other:
                self.assertEqual(other.crc_state(), machine.crc_state())
                self.assertEqual(other.read_memory(15 << 20, 4), b"mark")
            self.assertRaisesRegex(z486xl.Error, "ROMs", machine.write_memory, 0xF0000, b"x")
            self.assertRaisesRegex(z486xl.Error, "past", machine.read_memory, 16 << 20, 1)

            Path(folder, "disc").write_bytes((bytes(16 * 2048) + b"\1CD001").ljust(1 << 16, b"\0"))
            machine.change_cd(Path(folder, "disc"))
            machine.change_cd(None)
            self.assertRaisesRegex(z486xl.Error, "no floppy drive", machine.change_floppy, None)
            machine.reset()
            machine.run(z486xl.CLOCK_HZ // 50)
            self.assertNotIn("Enter", machine.text())


if __name__ == "__main__":
    unittest.main()
