// Plays a trace into z486xl's Voodoo, one rising edge at a time, beside a small piece of RTL.
// Put your own design in the place of triangle_counter, and compare its port with the model's.

module triangle_counter (
    input  bit          clk,
    input  bit          write_accepted,
    input  int unsigned offset,
    output longint      triangles
);
  wire is_register = offset[23:22] == 0;
  wire is_triangle = offset[9:2] == 8'h20 || offset[9:2] == 8'h40;
  initial triangles = 0;
  always @(posedge clk) if (write_accepted && is_register && is_triangle) triangles <= triangles + 1;
endmodule

module bench;
  import z486xl_pkg::*;

  chandle voodoo, trace;
  bit clk, write, accepted, answered;
  byte unsigned lanes;
  int unsigned offset, data, answer;
  longint triangles;

  triangle_counter rtl (.clk, .write_accepted(accepted && write), .offset, .triangles);

  task automatic cycle(input bit valid);
    z486xl_dpi_tick(voodoo, valid, write, lanes, offset, data, accepted, answered, answer);
    #5 clk = 1;
    #5 clk = 0;
  endtask

  task automatic wait_until_idle();
    while (z486xl_dpi_busy(voodoo)) cycle(0);
  endtask

  task automatic play();
    forever begin
      int step;
      step = z486xl_dpi_trace_next(trace, write, lanes, offset, data);
      if (step == Z486XL_TRACE_DAMAGED) $fatal(1, "%s", z486xl_dpi_error());
      if (step == Z486XL_TRACE_END) break;
      if (step == Z486XL_TRACE_ACCESS_WHEN_IDLE) wait_until_idle();
      cycle(1);
      while (!accepted) cycle(1);
      while (!write && !answered) cycle(0);
    end
    wait_until_idle();
  endtask

  initial begin
    string path, state;
    if (!$value$plusargs("trace=%s", path)) $fatal(1, "name a trace with +trace=PATH");
    voodoo = z486xl_dpi_create("timing=exact");
    trace  = z486xl_dpi_trace_open(path);
    if (voodoo == null || trace == null) $fatal(1, "%s", z486xl_dpi_error());
    state = z486xl_dpi_trace_state_path(trace);
    if (state != "") begin
      if (!z486xl_dpi_load_state(voodoo, state)) $fatal(1, "%s", z486xl_dpi_error());
    end
    play();
    $finish;
  end

  final begin
    longint expected;
    expected = z486xl_dpi_counter(voodoo, "triangles");
    if (triangles != expected) $fatal(1, "%0d triangles, and %0d in the model", triangles, expected);
    $display("%0d clocks, %0d pixels", z486xl_dpi_clock(voodoo),
             z486xl_dpi_counter(voodoo, "pixelsOut"));
    z486xl_dpi_trace_close(trace);
    z486xl_dpi_destroy(voodoo);
  end
endmodule
