/* `backtrace`: the calls that led to the CPU's next instruction. */
#pragma once

#include "debug/debugger.h"
#include "debug/symbols/call_stack.h"

/* The target must have a CPU. */
CallStack view_call_stack(Debugger *debugger);

void view_backtrace(Debugger *debugger, FILE *out);
