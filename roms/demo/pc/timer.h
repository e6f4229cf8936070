/* Time, from channel 0 of the 8254. */
#pragma once

#include <stdint.h>

void timer_init(void);

/* Since timer_init(), in steps of 2. */
uint32_t timer_ms(void);

/* For measuring short spans. It wraps after 71 minutes. */
uint32_t timer_us(void);
