/*
 * Every fixed latency of the CPU's timing model, in clocks, with the RTL file that it is counted
 * from. The lengths of instructions are in microcode.c and x87_work.c; the latencies that --set
 * can change are in rules.c.
 */
#pragma once

// clang-format off
enum {
    /* l1_icache.sv */
    FETCH_HIT_CLK = 1,          /* from a lookup to its line */
    FETCH_MISS_CLK = 2,         /* from a lookup to its request for the bus */

    CODE_SNOOP_CLK = 2,         /* from a store to the clearing of its line's tag */

    /* l1_cache.sv */
    L1_BUSY_CLK = 2,            /* from one access to the next */

    L1_INSTALL_CLK = 4,         /* to write a line that came in one beat */

    /* z486.sv and microsequencer.sv */
    RMW_FALLBACK_CLK = 3,       /* from a refused fast read-modify-write to its ordinary routine */
    RMW_REREADS = 2,            /* times that its first step then runs again: a count */

    /* paging_unit.sv and paging_walker.sv: from the end of one part of an access to the next */
    TO_DATA_WALK_CLK = 4,       /* from a step that misses the TLB */
    TO_FETCH_WALK_CLK = 3,      /* from a fetch that does */
    TO_SECOND_HALF_CLK = 3,     /* of an access that crosses a dword */
    TO_SECOND_WALK_CLK = 5,     /* if that half misses the TLB */
    WALK_STEP_CLK = 2,          /* between the walk's accesses, and from it to the access or fetch */
    WALK_CHECK_CLK = 1,         /* more after the table entry is read, to check the rights */

    /* z486_l2_wb_controller.sv */
    DIRTY_READ_EXTRA_CLK = 12,  /* more for a miss whose victim is dirty, until its fill is in */
    DIRTY_WRITE_EXTRA_CLK = 8,  /* and until its write-back is done, which overlaps the fill */
    BYPASS_CLK = 2,             /* beyond the DDR's latency, for ROM and packed VGA memory */

    /* main_memory.sv */
    PACKED_WRITE_CLK = 1,       /* until a write to packed VGA memory can be accepted */
    PACKED_READ_CLK = 3,        /* more than a bypass, for a read of it */
    PLANE_READ_CLK = 5,         /* to a plane read's data, plus its bytes, less its offset in the dword */
    PLANE_WRITE_ACCEPT_CLK = 1, /* until a plane write is accepted */
    PLANE_WRITE_BYTE_CLK = 2,   /* for each of its bytes */

    /* iobus_adapter.sv */
    PORT_CLK = 6,               /* for a port access, and then for each byte: */
    PORT_WRITE_BYTE_CLK = 1,
    PORT_READ_BYTE_CLK = 2,
    IDE_DATA_CLK = 3,           /* for the IDE's data port, whatever the size */

    /* pic.v, pic_inta_bridge.sv and interrupt_controller.sv */
    INTERRUPT_CLK = 4,          /* from a device's request until it is pending in the CPU */
    POPF_INTERRUPT_CLK = 1,     /* from the delay slot of a POPF that sets IF until then */
    ACKNOWLEDGE_CLK = 1,        /* for each of the two INTA cycles */

    /* memory.sv */
    WINDOW_READ_OFFER_CLK = 2,  /* from the issue of a read to its offer to the Voodoo */

    /* x87_bridge.sv and x87_control.sv */
    X87_BRIDGE_CLK = 2,         /* from the CPU's step to the x87 */
    X87_WRITE_DONE_CLK = 1,     /* from there until the CPU may go on, after a write */
    X87_READ_DONE_CLK = 2,      /* and after a read */
    X87_DECODE_CLK = 1,
    X87_HAND_OVER_CLK = 2,      /* around a microprogram: to start it, and to see that it is done */
    X87_WRITE_BACK_CLK = 2,     /* of a register */
    X87_OUTPUT_CLK = 4,         /* from a store's command to its first dword, less any conversion */

    /* Fast timing, from the exact model's typical costs */
    FIXED_JUMP_CYCLES = 3,      /* more for a jump that is taken */
    FIXED_HANDLER_CYCLES = 59,  /* to enter a handler, as INT does in protected mode */
};
// clang-format on
