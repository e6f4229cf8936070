// z486xl's Voodoo and trace reader, for a SystemVerilog bench. Compile z486xl_dpi.c beside it, and
// link libz486xl. The C headers z486xl/voodoo.h and z486xl/trace.h describe each operation.
//
// A function that can fail returns null or 0, and z486xl_dpi_error() then gives the message.
package z486xl_pkg;

  typedef enum int {
    Z486XL_TRACE_DAMAGED = -1,
    Z486XL_TRACE_END = 0,
    Z486XL_TRACE_ACCESS = 1,
    Z486XL_TRACE_ACCESS_WHEN_IDLE = 2
  } z486xl_trace_step_t;

  typedef enum int {
    Z486XL_BUFFER_DISPLAYED,
    Z486XL_BUFFER_BACK,
    Z486XL_BUFFER_AUX
  } z486xl_buffer_t;

  typedef enum int {
    Z486XL_MEMORY_FRAME_BUFFER,
    Z486XL_MEMORY_TEXTURE
  } z486xl_memory_t;

  import "DPI-C" function string z486xl_dpi_error();

  // The options are as on the command line, less the dashes: "rules=sst1 set=sst.rob=32".
  import "DPI-C" function chandle z486xl_dpi_create(input string options);
  import "DPI-C" function void z486xl_dpi_destroy(input chandle voodoo);
  import "DPI-C" function void z486xl_dpi_reset(input chandle voodoo);
  import "DPI-C" function bit z486xl_dpi_load_state(input chandle voodoo, input string path);

  import "DPI-C" function longint unsigned z486xl_dpi_clock(input chandle voodoo);
  import "DPI-C" function bit z486xl_dpi_busy(input chandle voodoo);

  // One rising edge of the host port. The access counts only if `valid`.
  import "DPI-C" function void z486xl_dpi_tick(
    input chandle voodoo,
    input bit valid,
    input bit write,
    input byte unsigned lanes,
    input int unsigned offset,
    input int unsigned data,
    output bit accepted,
    output bit answered,
    output int unsigned answer
  );

  // A pixel of a buffer, or -1 outside it.
  import "DPI-C" function int z486xl_dpi_pixel(
    input chandle voodoo,
    input z486xl_buffer_t buffer,
    input int x,
    input int y
  );

  import "DPI-C" function bit z486xl_dpi_read_memory(
    input chandle voodoo,
    input z486xl_memory_t memory,
    input int unsigned offset,
    output int unsigned data
  );
  import "DPI-C" function bit z486xl_dpi_write_memory(
    input chandle voodoo,
    input z486xl_memory_t memory,
    input int unsigned offset,
    input int unsigned data
  );

  // A counter by its name in a report, such as "pixelsOut", or -1 if there is no such name.
  import "DPI-C" function longint z486xl_dpi_counter(input chandle voodoo, input string name);

  import "DPI-C" function chandle z486xl_dpi_trace_open(input string path);
  import "DPI-C" function void z486xl_dpi_trace_close(input chandle trace);
  // Empty if the trace has no state.bin.
  import "DPI-C" function string z486xl_dpi_trace_state_path(input chandle trace);
  // Returns a z486xl_trace_step_t.
  import "DPI-C" function int z486xl_dpi_trace_next(
    input chandle trace,
    output bit write,
    output byte unsigned lanes,
    output int unsigned offset,
    output int unsigned data
  );

endpackage
