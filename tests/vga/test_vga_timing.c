#include "vga/card.h"

/* card_wait_edge() polls every 20 clocks. */
static void assert_lasts(Clock clocks, uint64_t dots, uint32_t dot_hz)
{
    Clock expected = dots * CLOCK_HZ / dot_hz;
    assert_in_range(clocks, expected - 20, expected + 21);
}

static Clock time_to_edge(Card *card, uint8_t status_bit, bool level)
{
    Clock start = card->scheduler.now;
    card_wait_edge(card, status_bit, level);
    return card->scheduler.now - start;
}

static void frames_last_as_long_as_the_crtc_says(void **state)
{
    Card *card = *state;
    const struct {
        StandardMode mode;
        unsigned line_dots, lines;
        uint32_t dot_hz;
    } modes[] = {
        {MODE_TEXT, 900, 449, 28322000},
        {MODE_CGA, 800, 449, 25175000},
        {MODE_640_480, 800, 525, 25175000},
    };
    for (unsigned i = 0; i < COUNT_OF(modes); i++) {
        card_set_mode(card, modes[i].mode);
        card_settle(card);
        card_wait_edge(card, STATUS_RETRACE, true);
        Clock retrace = time_to_edge(card, STATUS_RETRACE, false);
        Clock frame = retrace + time_to_edge(card, STATUS_RETRACE, true);
        assert_lasts(retrace, 2 * modes[i].line_dots, modes[i].dot_hz);
        assert_lasts(frame, modes[i].lines * modes[i].line_dots, modes[i].dot_hz);
    }
}

static void the_display_is_enabled_once_in_each_visible_line(void **state)
{
    Card *card = *state;
    card_set_mode(card, MODE_13);
    card_wait_edge(card, STATUS_RETRACE, true);
    card_wait_edge(card, STATUS_NOT_DISPLAYING, false);
    for (unsigned line = 1; line < 400; line++)
        assert_lasts(time_to_edge(card, STATUS_NOT_DISPLAYING, false), 800, 25175000);
    assert_lasts(time_to_edge(card, STATUS_NOT_DISPLAYING, false), 50 * 800, 25175000);
}

static void the_status_holds_for_as_long_as_it_promises(void **state)
{
    Card *card = *state;
    card_set_mode(card, MODE_13);
    unsigned promises = 0;
    for (Clock end = card->scheduler.now + CLOCK_HZ / 70; card->scheduler.now < end; promises++) {
        uint8_t status = vga_port_read(&card->vga, 0x3DA);
        Clock steady = vga_port_steady(&card->vga, 0x3DA);
        while (card->scheduler.now < steady) {
            assert_int_equal(vga_port_read(&card->vga, 0x3DA), status);
            card_wait(card, 1);
        }
        assert_in_range(promises, 0, 3 * 449);
    }
    assert_int_equal(vga_port_steady(&card->vga, 0x3C9), 0);
}

static void a_vbe_mode_retraces_60_times_a_second(void **state)
{
    Card *card = *state;
    card_set_vbe_mode(card, 800, 600, 8);
    card_wait_edge(card, STATUS_RETRACE, true);
    assert_lasts(time_to_edge(card, STATUS_RETRACE, true), 1, 60);
}

static void the_interrupt_comes_at_blanking_and_stays_until_cleared(void **state)
{
    Card *card = *state;
    card_set_mode(card, MODE_13);
    card_settle(card);
    assert_false(card->irq);
    card_wait_edge(card, STATUS_RETRACE, true);
    card_crtc(card, CRTC_V_SYNC_END, 0x9E);
    /* Blanking starts six lines before retrace. Nothing polls in between. */
    card_wait(card, (Clock)(449 - 6) * 800 * CLOCK_HZ / 25175000 - 25);
    assert_false(card->irq);
    card_wait(card, 30);
    assert_true(card->irq);
    card_settle(card);
    assert_true(bit(vga_port_read(&card->vga, 0x3C2), 7));
    card_crtc(card, CRTC_V_SYNC_END, 0x8E);
    assert_false(card->irq);
}

static unsigned events_in_a_second(Card *card)
{
    unsigned events = 0;
    for (Clock end = card->scheduler.now + CLOCK_HZ; card->scheduler.deadline <= end; events++)
        scheduler_advance(&card->scheduler, card->scheduler.deadline);
    return events;
}

static void there_are_few_events_whatever_the_crtc_holds(void **state)
{
    Card *card = *state;
    card_set_mode(card, MODE_TEXT);
    assert_in_range(events_in_a_second(card), 70, 4 * 71);
    for (unsigned index = CRTC_LINE_COMPARE + 1; index-- > 0;)
        card_crtc(card, index, 0);
    assert_in_range(events_in_a_second(card), 1, 1000);
}

/* Does something that a mad guest might, and returns what the guest sees. */
static uint32_t act(Card *card, Random *random)
{
    uint16_t port = VGA_PORT_FIRST + random_below(random, VGA_PORT_LAST - VGA_PORT_FIRST + 1);
    uint32_t value = (uint32_t)random_next(random), offset = random_below(random, 0x20000) & ~3U;
    switch (random_below(random, 12)) {
    case 0: card_wait(card, random_below(random, CLOCKS_PER_MS)); break;
    case 1: card_out(card, port, value); break;
    case 2: card_crtc(card, random_below(random, CRTC_COUNT), value); break;
    case 3: card_seq(card, random_below(random, 5), value); break;
    case 4: card_gc(card, random_below(random, 9), value); break;
    case 5: card_attr(card, random_below(random, ATTR_COUNT), value); break;
    case 6: card_vbe(card, random_below(random, 12), value >> random_below(random, 32)); break;
    case 7: vga_memory_write(&card->vga, offset, 1 + random_below(random, 4), value); break;
    case 8: return vga_memory_read(&card->vga, offset, 4);
    case 9: return vga_port_read(&card->vga, port);
    case 10: return vga_vbe_read(&card->vga, VGA_PORT_VBE_DATA);
    default: return card_status(card);
    }
    return 0;
}

static void serialize(void *block, State *state)
{
    Card *card = block;
    vga_serialize(&card->vga, state);
    scheduler_serialize(&card->scheduler, state);
}

static void assert_same_picture(const Card *one, const Card *other)
{
    Frame a = vga_frame(&one->vga), b = vga_frame(&other->vga);
    assert_int_equal(a.width, b.width);
    assert_int_equal(a.height, b.height);
    assert_true(memcmp(a.pixels, b.pixels, sizeof *a.pixels * a.width * a.height) == 0);
}

static void a_loaded_card_goes_on_like_one_that_never_stopped(void **state)
{
    Card *card = *state;
    Random random = {3};
    for (unsigned round = 0; round < 16; round++) {
        vga_reset(&card->vga);
        card_set_mode(card, (StandardMode)(round % 4));
        for (unsigned i = 0; i < 20 * round; i++)
            act(card, &random);

        void *copy;
        card_setup(&copy);
        copy_through_state(serialize, card, copy);
        Random twin = random;
        for (unsigned i = 0; i < 1000; i++)
            assert_int_equal(act(card, &random), act(copy, &twin));
        assert_int_equal(crc_of_state(serialize, card), crc_of_state(serialize, copy));
        card_teardown(&copy);
    }
}

static void the_picture_is_there_as_soon_as_a_state_is_loaded(void **state)
{
    Card *card = *state;
    card_set_mode(card, MODE_13);
    for (unsigned i = 0; i < 64000; i++)
        card_poke(card, i, i % 253);
    card_settle(card);
    for (unsigned round = 0; round < 4; round++) {
        void *copy;
        card_setup(&copy);
        copy_through_state(serialize, card, copy);
        for (unsigned step = 0; step < 5; step++) {
            assert_same_picture(card, copy);
            card_wait(card, 5 * CLOCKS_PER_MS);
            card_wait(copy, 5 * CLOCKS_PER_MS);
        }
        card_teardown(&copy);
    }
}

static void a_state_with_an_index_out_of_range_is_refused(void **state)
{
    Card *card = *state;
    card->vga.registers.gc_index = GC_COUNT;
    State *saver = state_create_saver();
    serialize(card, saver);
    State *loader = state_create_loader(state_bytes(saver).data, state_bytes(saver).size);
    serialize(card, loader);
    Error error;
    assert_false(state_ok(loader, &error));
    state_destroy(loader);
    state_destroy(saver);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CARD_TEST(frames_last_as_long_as_the_crtc_says),
        CARD_TEST(the_display_is_enabled_once_in_each_visible_line),
        CARD_TEST(the_status_holds_for_as_long_as_it_promises),
        CARD_TEST(a_vbe_mode_retraces_60_times_a_second),
        CARD_TEST(the_interrupt_comes_at_blanking_and_stays_until_cleared),
        CARD_TEST(there_are_few_events_whatever_the_crtc_holds),
        CARD_TEST(a_loaded_card_goes_on_like_one_that_never_stopped),
        CARD_TEST(the_picture_is_there_as_soon_as_a_state_is_loaded),
        CARD_TEST(a_state_with_an_index_out_of_range_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
