/* What programs can choose for later mode sets, and what they can ask about the adapter. */
#pragma once

#include "common/registers.h"

void options_service(Registers *regs);             /* 12h */
void display_combination_service(Registers *regs); /* 1Ah */
void functionality_service(Registers *regs);       /* 1Bh */
