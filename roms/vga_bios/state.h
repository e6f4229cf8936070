/* Saving and restoring the video state, for function 1Ch and VBE function 04h. */
#pragma once

#include "common/registers.h"

/* CX names the parts, and ES:BX the buffer. Returns false if it knows no such request. */
bool state_service(Registers *regs, uint8_t request);
