#pragma once

#include "machine/internal.h"
#include "support/test.h"

/* A machine with one option set, whose ROM is a loop of `inc ax` with interrupts off. */
Machine *looping_machine(const char *option, const char *value);
