#include "chipset/pit.h"

#define NEVER UINT64_MAX

enum {
    /* 105/88 MHz, as a share of the board's clock. */
    TICKS = 21,
    PER_CLOCKS = 1760,
    REFRESH_TICKS = 18,

    TIMER = 0,
    SPEAKER = 2,
    CONTROL_PORT = 3,
    SYSTEM_PORT_BIT = 5,

    PORT61_GATE = 0x01,
    PORT61_SPEAKER = 0x02,
    PORT61_REFRESH = 0x10,
    PORT61_OUT = 0x20,

    SELECT_READ_BACK = 3,
    READ_BACK_NO_STATUS = 0x10,
    READ_BACK_NO_COUNT = 0x20,
    STATUS_NULL_COUNT = 0x40,
    STATUS_OUT = 0x80,
};

enum { ACCESS_LATCH, ACCESS_LOW, ACCESS_HIGH, ACCESS_BOTH };
enum { TERMINAL_COUNT, ONE_SHOT, RATE_GENERATOR, SQUARE_WAVE, SOFTWARE_STROBE, HARDWARE_STROBE };

static const PitRun no_run = {.start = NEVER, .count = 1};

static uint64_t tick_at(Clock clock)
{
    return scale_down(clock, TICKS, PER_CLOCKS);
}

static Clock clock_of(uint64_t tick)
{
    return tick == NEVER ? CLOCK_NEVER : scale_up(tick, PER_CLOCKS, TICKS);
}

/* Modes 6 and 7 are 2 and 3 again. */
static unsigned mode_of(const PitCounter *counter)
{
    return counter->mode > HARDWARE_STROBE ? counter->mode % 4 : counter->mode;
}

static bool is_periodic(const PitCounter *counter)
{
    return mode_of(counter) == RATE_GENERATOR || mode_of(counter) == SQUARE_WAVE;
}

static uint32_t modulus(const PitCounter *counter)
{
    return counter->bcd ? 10000 : 0x10000;
}

static uint32_t written_count(const PitCounter *counter)
{
    uint32_t count = counter->written;
    if (counter->bcd)
        count = bits(count, 15, 12) * 1000 + bits(count, 11, 8) * 100 + bits(count, 7, 4) * 10 +
                bits(count, 3, 0);
    return count ? count : modulus(counter);
}

static uint16_t encode_count(const PitCounter *counter, uint32_t count)
{
    count %= modulus(counter);
    if (!counter->bcd)
        return count;
    return count / 1000 << 12 | count / 100 % 10 << 8 | count / 10 % 10 << 4 | count % 10;
}

/* For how many ticks of its period a periodic output is high. */
static uint32_t high_ticks(const PitCounter *counter, uint32_t count)
{
    return mode_of(counter) == SQUARE_WAVE ? (count + 1) / 2 : count - 1;
}

/* NULL while the counter waits for a count or a trigger. */
static const PitRun *run_at(const PitCounter *counter, uint64_t tick)
{
    if (counter->next.start <= tick)
        return &counter->next;
    return counter->run.start <= tick ? &counter->run : NULL;
}

static uint64_t elapsed(const PitCounter *counter, const PitRun *run, uint64_t tick)
{
    uint64_t ticks = run->offset + (counter->paused ? 0 : tick - run->start);
    return is_periodic(counter) ? ticks % run->count : ticks;
}

static bool out_at(const PitCounter *counter, uint64_t tick)
{
    const PitRun *run = run_at(counter, tick);
    if (!run)
        return counter->held_out;
    uint64_t ticks = elapsed(counter, run, tick);
    if (is_periodic(counter))
        return ticks < high_ticks(counter, run->count);
    return mode_of(counter) <= ONE_SHOT ? ticks >= run->count : ticks != run->count;
}

static uint16_t count_at(const PitCounter *counter, uint64_t tick)
{
    const PitRun *run = run_at(counter, tick);
    if (!run)
        return counter->held;
    uint32_t ticks = elapsed(counter, run, tick) % modulus(counter);
    if (mode_of(counter) != SQUARE_WAVE)
        return encode_count(counter, run->count + modulus(counter) - ticks);
    /* Each half of the wave counts the even part down by twos. */
    return encode_count(counter, run->count / 2 * 2 - ticks % high_ticks(counter, run->count) * 2);
}

/* The first tick after this one at which the output may change. */
static uint64_t next_change(const PitCounter *counter, uint64_t tick)
{
    const PitRun *run = run_at(counter, tick);
    uint64_t reload = counter->next.start > tick ? counter->next.start : NEVER;
    if (!run)
        return MIN(counter->run.start, reload);
    uint64_t ticks = elapsed(counter, run, tick), until = run->count;
    if (is_periodic(counter)) {
        if (run->count == 1)
            return reload;
        if (ticks < high_ticks(counter, run->count))
            until = high_ticks(counter, run->count);
    } else if (counter->paused || ticks > run->count) {
        return reload;
    } else if (ticks == run->count) {
        until++;
    }
    return MIN(tick + until - ticks, reload);
}

static void post_next_edge(Pit *pit)
{
    const PitCounter *timer = &pit->counters[TIMER];
    uint64_t tick = tick_at(pit->scheduler->now);
    do
        tick = next_change(timer, tick);
    while (tick != NEVER && out_at(timer, tick) == out_at(timer, tick - 1));
    scheduler_post(pit->scheduler, &pit->edge, clock_of(tick));
}

/* The line is lowered first because a state of version 1 has it high until the next rise. */
static void output_changes(void *context)
{
    Pit *pit = context;
    line_set(&pit->irq, false);
    line_set(&pit->irq, out_at(&pit->counters[TIMER], tick_at(pit->scheduler->now)));
    post_next_edge(pit);
}

/* Stops the count where it is. */
static void hold(PitCounter *counter, uint64_t tick, bool out)
{
    counter->held = count_at(counter, tick);
    counter->held_out = out;
    counter->run = counter->next = no_run;
    counter->paused = false;
}

/* Moves the count register into the counter at a tick to come. */
static void load(PitCounter *counter, uint64_t now, uint64_t tick, bool into_low_half)
{
    if (counter->next.start <= now)
        counter->run = counter->next;
    uint32_t count = written_count(counter);
    counter->next = (PitRun){tick, count, into_low_half ? high_ticks(counter, count) : 0};
    counter->null_until = MIN(counter->null_until, tick);
}

/* A counter that is running periodically takes a new count when it next reloads by itself. */
static void load_periodic(PitCounter *counter, uint64_t tick)
{
    const PitRun *run = run_at(counter, tick);
    if (!counter->gate) {
        counter->held = counter->written;
        counter->null_until = tick + 1;
    } else if (!run) {
        load(counter, tick, tick + 1, false);
    } else {
        uint64_t ticks = elapsed(counter, run, tick);
        bool half = mode_of(counter) == SQUARE_WAVE && out_at(counter, tick);
        uint32_t until = half ? high_ticks(counter, run->count) : run->count;
        load(counter, tick, tick + until - ticks, half);
    }
}

static void write_count(PitCounter *counter, uint64_t tick, uint8_t value)
{
    if (mode_of(counter) == TERMINAL_COUNT)
        hold(counter, tick, false);
    if (counter->access == ACCESS_BOTH) {
        counter->write_high = !counter->write_high;
        if (counter->write_high) {
            counter->low_byte = value;
            return;
        }
        counter->written = value << 8 | counter->low_byte;
    } else {
        counter->written = counter->access == ACCESS_HIGH ? value << 8 : value;
    }
    counter->has_count = true;
    counter->null_until = NEVER;

    if (is_periodic(counter)) {
        load_periodic(counter, tick);
    } else if (mode_of(counter) == TERMINAL_COUNT || mode_of(counter) == SOFTWARE_STROBE) {
        hold(counter, tick, mode_of(counter) == SOFTWARE_STROBE);
        load(counter, tick, tick + 1, false);
        counter->paused = !counter->gate;
    }
}

static void set_gate(PitCounter *counter, uint64_t tick, bool gate)
{
    if (gate == counter->gate)
        return;
    counter->gate = gate;
    if (mode_of(counter) == TERMINAL_COUNT || mode_of(counter) == SOFTWARE_STROBE) {
        const PitRun *run = run_at(counter, tick);
        if (run) {
            counter->run = (PitRun){tick, run->count, elapsed(counter, run, tick)};
            counter->next = no_run;
        }
        counter->paused = !gate;
    } else if (gate && counter->has_count) {
        load(counter, tick, tick + 1, false);
    } else if (!gate && is_periodic(counter)) {
        hold(counter, tick, true);
    }
}

static void latch_count(PitCounter *counter, uint64_t tick)
{
    if (!counter->count_latched)
        counter->latch = count_at(counter, tick);
    counter->count_latched = true;
}

static void latch_status(PitCounter *counter, uint64_t tick)
{
    if (!counter->status_latched)
        counter->status = (out_at(counter, tick) ? STATUS_OUT : 0) |
                          (tick < counter->null_until ? STATUS_NULL_COUNT : 0) |
                          counter->access << 4 | counter->mode << 1 | counter->bcd;
    counter->status_latched = true;
}

static void read_back(Pit *pit, uint64_t tick, uint8_t value)
{
    for (unsigned i = 0; i < PIT_COUNTERS; i++) {
        if (bit(value, i + 1) && !(value & READ_BACK_NO_COUNT))
            latch_count(&pit->counters[i], tick);
        if (bit(value, i + 1) && !(value & READ_BACK_NO_STATUS))
            latch_status(&pit->counters[i], tick);
    }
}

static void set_mode(PitCounter *counter, uint64_t tick, uint8_t value)
{
    hold(counter, tick, bits(value, 3, 1) != TERMINAL_COUNT);
    counter->bcd = bit(value, 0);
    counter->mode = bits(value, 3, 1);
    counter->access = bits(value, 5, 4);
    counter->null_until = NEVER;
    counter->has_count = counter->write_high = counter->read_high = false;
    counter->count_latched = counter->status_latched = false;
}

static void warn_speaker_listener(const Pit *pit)
{
    if (pit->speaker.changing)
        pit->speaker.changing(pit->speaker.context);
}

static void program(Pit *pit, unsigned index, uint64_t tick, uint8_t value,
                    void (*change)(PitCounter *counter, uint64_t tick, uint8_t value))
{
    PitCounter *counter = &pit->counters[index];
    if (index == SPEAKER)
        warn_speaker_listener(pit);
    bool was_high = out_at(counter, tick);
    change(counter, tick, value);
    if (index != TIMER)
        return;
    if (out_at(counter, tick) != was_high) {
        line_set(&pit->irq, false);
        line_set(&pit->irq, !was_high);
    }
    post_next_edge(pit);
}

void pit_write(Pit *pit, uint16_t port, uint8_t value)
{
    uint64_t tick = tick_at(pit->scheduler->now);
    unsigned select = bits(value, 7, 6);
    if (bit(port, SYSTEM_PORT_BIT)) {
        uint8_t kept = value & (PORT61_GATE | PORT61_SPEAKER);
        if (kept != pit->port61)
            warn_speaker_listener(pit);
        pit->port61 = kept;
        set_gate(&pit->counters[SPEAKER], tick, value & PORT61_GATE);
    } else if (port % 4 != CONTROL_PORT) {
        program(pit, port % 4, tick, value, write_count);
    } else if (select == SELECT_READ_BACK) {
        read_back(pit, tick, value);
    } else if (bits(value, 5, 4) == ACCESS_LATCH) {
        latch_count(&pit->counters[select], tick);
    } else {
        program(pit, select, tick, value, set_mode);
    }
}

static uint8_t read_counter(PitCounter *counter, uint64_t tick)
{
    if (counter->status_latched) {
        counter->status_latched = false;
        return counter->status;
    }
    uint16_t count = counter->count_latched ? counter->latch : count_at(counter, tick);
    bool high = counter->access == ACCESS_HIGH || counter->read_high;
    counter->read_high = counter->access == ACCESS_BOTH && !high;
    if (!counter->read_high)
        counter->count_latched = false;
    return high ? count >> 8 : count;
}

uint8_t pit_read(Pit *pit, uint16_t port)
{
    uint64_t tick = tick_at(pit->scheduler->now);
    if (bit(port, SYSTEM_PORT_BIT))
        return pit->port61 | (tick / REFRESH_TICKS % 2 ? PORT61_REFRESH : 0) |
               (out_at(&pit->counters[SPEAKER], tick) ? PORT61_OUT : 0);
    return port % 4 == CONTROL_PORT ? 0 : read_counter(&pit->counters[port % 4], tick);
}

Clock pit_speaker_high_clocks(const Pit *pit, Clock from, Clock to)
{
    const PitCounter *counter = &pit->counters[SPEAKER];
    Clock high = 0;
    while (pit->port61 & PORT61_SPEAKER && from < to) {
        uint64_t tick = tick_at(from);
        Clock until = MIN(clock_of(next_change(counter, tick)), to);
        if (out_at(counter, tick))
            high += until - from;
        from = until;
    }
    return high;
}

static void clear_counters(Pit *pit)
{
    for (unsigned i = 0; i < PIT_COUNTERS; i++)
        pit->counters[i] = (PitCounter){
            .access = ACCESS_BOTH,
            .gate = i != SPEAKER,
            .null_until = NEVER,
            .run = no_run,
            .next = no_run,
        };
    pit->port61 = 0;
}

void pit_init(Pit *pit, Scheduler *scheduler, Line irq)
{
    *pit = (Pit){.scheduler = scheduler, .irq = irq};
    scheduler_add(scheduler, &pit->edge, "pit", output_changes, pit);
    clear_counters(pit);
}

void pit_reset(Pit *pit)
{
    warn_speaker_listener(pit);
    clear_counters(pit);
    scheduler_cancel(pit->scheduler, &pit->edge);
    line_set(&pit->irq, false);
}

static void serialize_run(PitRun *run, const char *name, State *state)
{
    state_enter(state, "%s", name);
    STATE_FIELD(state, run, start);
    STATE_FIELD(state, run, count);
    STATE_FIELD(state, run, offset);
    state_require(state, run->count > 0 && run->count <= 0x10000, "count");
    state_leave(state);
}

static void serialize_counter(PitCounter *counter, State *state)
{
    STATE_FIELD(state, counter, mode);
    STATE_FIELD(state, counter, access);
    STATE_FIELD(state, counter, bcd);
    STATE_FIELD(state, counter, gate);
    STATE_FIELD(state, counter, written);
    STATE_FIELD(state, counter, has_count);
    STATE_FIELD(state, counter, null_until);
    serialize_run(&counter->run, "run", state);
    serialize_run(&counter->next, "next", state);
    STATE_FIELD(state, counter, held);
    STATE_FIELD(state, counter, held_out);
    STATE_FIELD(state, counter, paused);
    STATE_FIELD(state, counter, low_byte);
    STATE_FIELD(state, counter, status);
    STATE_FIELD(state, counter, latch);
    STATE_FIELD(state, counter, write_high);
    STATE_FIELD(state, counter, read_high);
    STATE_FIELD(state, counter, count_latched);
    STATE_FIELD(state, counter, status_latched);
    state_require(state, !counter->paused || !is_periodic(counter), "paused");
}

void pit_serialize(Pit *pit, State *state)
{
    for (unsigned i = 0; i < PIT_COUNTERS; i++) {
        state_enter(state, "counter%u", i);
        serialize_counter(&pit->counters[i], state);
        state_leave(state);
    }
    STATE_FIELD(state, pit, port61);
}
