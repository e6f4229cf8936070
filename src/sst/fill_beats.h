#pragma once

#include "sst/arbiter.h"

/*
 * Carries out whole beats of a fastfill for as long as nothing can stall them, and returns the
 * first clock after them. The clock before `until`, and the fill's last, are left to the
 * controller.
 */
Clock fill_beats(Fbi *fbi, Arbiter *arbiter, StageCounters *stages, Clock now, Clock until);
