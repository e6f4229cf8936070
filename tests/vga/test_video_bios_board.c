/*
 * Makes the same seeded calls to our video BIOS and the board's, and compares the registers, the
 * BIOS's data, the VGA's state and the picture. docs/vga.md explains each difference allowed here.
 */
#include "vga/video_bios.h"

#include <stdio.h>

enum { CALLS_PER_MODE = 120, BUFFER_BYTES = 0x1000 };

typedef struct Pair {
    VideoBios ours, board;
    Random random;
    unsigned mode, pages;
    bool text;
    char latest_call[200];
} Pair;

static void compare(const Pair *pair, const char *what, const void *ours, const void *board,
                    size_t bytes)
{
    const uint8_t *a = ours, *b = board;
    for (size_t i = 0; i < bytes; i++)
        if (a[i] != b[i])
            fail_msg("mode %02X, %s: %s[%zX] is %02X, but %02X on the board", pair->mode,
                     pair->latest_call, what, i, a[i], b[i]);
}

/* With our glyphs in both ROMs, characters can be compared dot for dot. */
static void share_fonts(Pair *pair)
{
    static const struct {
        uint16_t which, bytes;
    } fonts[] = {{2, 256 * 14}, {3, 256 * 8}, {5, 4 * 15 + 1}, {6, 256 * 16}, {7, 4 * 17 + 1}};
    for (size_t i = 0; i < COUNT_OF(fonts); i++) {
        Call call = {.ax = 0x1130, .bx = (uint16_t)(fonts[i].which << 8)};
        Call from = video_bios_call(&pair->ours, call), to = video_bios_call(&pair->board, call);
        memcpy(video_bios_at(&pair->board, to.es, to.bp),
               video_bios_at(&pair->ours, from.es, from.bp), fonts[i].bytes);
    }
}

static void copy_bios_data(const VideoBios *bios, uint8_t data[256])
{
    memcpy(data, bios->ram + BDA_START, 256);
    data[0x88] = (data[0x88] & 0x0F) == 7 ? 8 : data[0x88] & 0x0F; /* the EGA's switches */
    data[0x89] &= 0xDF;                                            /* a reserved bit */
    memset(data + 0xA8, 0, 4);                                     /* an address in the ROM */
}

static VgaRegisters comparable_registers(const Pair *pair, const VideoBios *bios)
{
    VgaRegisters registers = bios->vga->registers;
    /* We have IBM's sync positions, and its timing for Tseng's text modes. */
    registers.crtc[CRTC_H_SYNC_END] &= 0x9F;
    if (pair->text && pair->mode > 0x13) {
        memset(registers.crtc, 0, CRTC_PRESET_ROW);
        memset(registers.crtc + CRTC_V_SYNC_START, 0, 2);
        memset(registers.crtc + CRTC_V_BLANK_START, 0, 2);
        registers.gc[GC_COLOUR_CARE] = 0;
    }
    return registers;
}

static void compare_state(const Pair *pair)
{
    uint8_t ours[256], board[256];
    copy_bios_data(&pair->ours, ours);
    copy_bios_data(&pair->board, board);
    compare(pair, "BIOS data", ours, board, sizeof ours);
    compare(pair, "buffer", pair->ours.buffer, pair->board.buffer, BUFFER_BYTES);

    VgaRegisters a = comparable_registers(pair, &pair->ours);
    VgaRegisters b = comparable_registers(pair, &pair->board);
    compare(pair, "misc", &a.misc, &b.misc, 1);
    compare(pair, "sequencer", a.seq, b.seq, sizeof a.seq);
    compare(pair, "CRTC", a.crtc, b.crtc, sizeof a.crtc);
    compare(pair, "graphics controller", a.gc, b.gc, sizeof a.gc);
    compare(pair, "attribute controller", a.attr, b.attr, sizeof a.attr);
    compare(pair, "read bank", &a.read_bank, &b.read_bank, 1);
    compare(pair, "write bank", &a.write_bank, &b.write_bank, 1);
    compare(pair, "DAC", a.dac.levels, b.dac.levels, sizeof a.dac.levels);
    compare(pair, "DAC mask", &a.dac.mask, &b.dac.mask, 1);
    if (vga_uses_packed(&a))
        compare(pair, "packed memory", pair->ours.vga->packed, pair->board.vga->packed, 800 * 600);
    else
        compare(pair, "planes", pair->ours.vga->planes, pair->board.vga->planes,
                sizeof(uint32_t) * VGA_PLANE_CELLS);
}

/* The board's ROM destroys what it likes of AX, so only the bits that hold a result count. */
static uint16_t result_bits(const Pair *pair, Call call)
{
    switch (call.ax >> 8) {
    case 0x04: return 0xFF00;
    case 0x08: return pair->text ? 0xFFFF : 0x00FF;
    case 0x0D: return pair->text ? 0 : 0x00FF;
    case 0x0F:
    case 0x4F: return 0xFFFF;
    case 0x12: return (call.bx & 0xFF) >= 0x30 ? 0x00FF : 0;
    case 0x1A:
    case 0x1B:
    case 0x1C: return 0x00FF;
    default: return 0;
    }
}

static void share_plane_2(Pair *pair)
{
    for (size_t cell = 0; cell < VGA_PLANE_CELLS; cell++)
        ((uint8_t *)&pair->board.vga->planes[cell])[2] =
            (uint8_t)(pair->ours.vga->planes[cell] >> 16);
}

/* A grey that lies halfway between two levels goes up with us, and sometimes down on the board. */
static void share_rounding_of_greys(Pair *pair)
{
    const uint8_t *ours = pair->ours.vga->registers.dac.levels;
    uint8_t *board = pair->board.vga->registers.dac.levels;
    for (unsigned i = 0; i < VGA_DAC_ENTRIES; i++, ours += 3, board += 3)
        if (board[0] == board[1] && board[0] == board[2] && ours[0] == board[0] + 1)
            memset(board, ours[0], 3);
}

static void overlook_known_differences(Pair *pair, Call call, Call *ours, const Call *board)
{
    if (call.ax >> 8 == 0x00 || call.ax == 0x4F02) {
        /* The board's ROM clears the DAC's mask as it looks for a HiColor DAC. */
        INT10(&pair->board, 0x1018, pair->ours.vga->registers.dac.mask);
        /* It has further fonts for Tseng's text modes, and clears less of the packed memory. */
        if (pair->text && pair->mode > 0x13)
            share_plane_2(pair);
        if (pair->mode >= 0x2D && pair->mode <= 0x30 && !(call.ax & 0x80))
            memset(pair->board.vga->packed + 640 * 350 / 4, 0, 800 * 600);
    }
    share_rounding_of_greys(pair);
    /* We have more memory, and so room for more lines. */
    if (call.ax == 0x4F06)
        ours->dx = board->dx;
    /* At 200 lines the board's ROM reports the switches of a 40-column monitor. */
    if (call.ax >> 8 == 0x12 && call.bx == 0x10 && board->cx == 0x0F07)
        ours->cx--;
    /* These are addresses in the ROM. */
    if (call.ax == 0x1130)
        ours->bp = board->bp;
    if (call.ax == 0x1B00) {
        uint8_t *ours_block = pair->ours.buffer + call.di, *boards = pair->board.buffer + call.di;
        memcpy(boards, ours_block, 2);
        /* In graphics modes we report blinking as the card has it. */
        if (!pair->text)
            boards[0x2D] = (boards[0x2D] & 0xDF) | (ours_block[0x2D] & 0x20);
    }
}

static void call_both(Pair *pair, Call call)
{
    snprintf(pair->latest_call, sizeof pair->latest_call, "AX=%04X BX=%04X CX=%04X DX=%04X",
             call.ax, call.bx, call.cx, call.dx);
    Call ours = video_bios_call(&pair->ours, call), board = video_bios_call(&pair->board, call);
    ours.ax &= result_bits(pair, call);
    board.ax &= result_bits(pair, call);
    overlook_known_differences(pair, call, &ours, &board);
    compare(pair, "AX BX CX DX SI DI BP ES", &ours, &board, sizeof ours);
    assert_true(pair->ours.kept_the_rest);
    assert_in_range(pair->ours.stack_bytes, 0, pair->board.stack_bytes);
    compare_state(pair);
}

static uint16_t below(Pair *pair, unsigned limit)
{
    return (uint16_t)random_below(&pair->random, limit);
}

static uint16_t word(unsigned high, unsigned low)
{
    return (uint16_t)(high << 8 | low);
}

static uint16_t any_cell(Pair *pair)
{
    const uint8_t *bda = pair->ours.ram + BDA_START;
    unsigned last_row = bda[0x84], columns = bda[0x4A];
    unsigned row = below(pair, 4) ? below(pair, last_row + 1) : last_row;
    return word(row, below(pair, 4) ? below(pair, columns) : columns - 1);
}

static Call scroll_call(Pair *pair)
{
    uint16_t one = any_cell(pair), other = any_cell(pair);
    unsigned top = MIN(one >> 8, other >> 8), bottom = MAX(one >> 8, other >> 8);
    unsigned left = MIN(one & 0xFF, other & 0xFF), right = MAX(one & 0xFF, other & 0xFF);
    unsigned rows = below(pair, bottom - top + 1);
    return (Call){word(6 + below(pair, 2), rows), word(below(pair, 256), 0), word(top, left),
                  word(bottom, right)};
}

static Call output_call(Pair *pair)
{
    const uint8_t *bda = pair->ours.ram + BDA_START;
    unsigned page = below(pair, pair->pages), byte = below(pair, 256), colour = below(pair, 256);
    unsigned room = bda[0x4A] - bda[0x50 + 2 * page];
    uint16_t x = below(pair, 8 * bda[0x4A]), y = below(pair, (bda[0x84] + 1U) * bda[0x85]);
    switch (below(pair, 14)) {
    case 0:
        /* In mode 7 the board's ROM scales some cursors that already fit a taller cell. */
        return (Call){0x0100, .cx = word(below(pair, 40), below(pair, pair->mode == 7 ? 8 : 20))};
    case 1: return (Call){0x0200, word(page, 0), .dx = any_cell(pair)};
    case 2: return (Call){0x0300, word(page, 0)};
    case 3: return (Call){word(0x05, page)};
    case 4: return scroll_call(pair);
    case 5: return (Call){0x0800, word(page, 0)};
    case 6:
    case 7:
        return (Call){word(9 + below(pair, 2), byte), word(page, colour), 1 + below(pair, room)};
    case 8: return (Call){word(0x0C, colour), word(page, 0), x, y};
    case 9: return (Call){0x0D00, word(page, 0), x, y};
    case 10: return (Call){word(0x0E, "\b\r\n\n"[byte % 4]), word(bda[0x62], colour)};
    case 11: return (Call){word(0x0E, byte | 0x10), word(bda[0x62], colour)};
    case 12:
        /* Far from the last row: here the board's ROM scrolls in rows of colour 7. */
        return (Call){word(0x13, byte % 4), word(bda[0x62], colour), below(pair, 30),
                      any_cell(pair) % 0x0600, .bp = below(pair, 1000)};
    default: return (Call){below(pair, 2) ? 0x0F00 : 0x0400};
    }
}

static Call palette_call(Pair *pair)
{
    uint16_t index = below(pair, 200), count = 1 + below(pair, 56), level = below(pair, 64);
    switch (below(pair, 16)) {
    case 0: return (Call){0x1000, word(level, index % 16)};
    case 1: return (Call){0x1001, word(level, 0)};
    case 2: return (Call){0x1002, .dx = index};
    case 3: return (Call){0x1003, index % 2};
    case 4: return (Call){0x1007, index % 16};
    case 5: return (Call){0x1008};
    case 6: return (Call){0x1009, .dx = index};
    case 7: return (Call){0x1010, index, word(level, below(pair, 64)), word(below(pair, 64), 0)};
    case 8: return (Call){0x1012, index, count, 0x800 + index};
    case 9: return (Call){0x1013, index % 2 ? word(level % 4, 1) : word(level % 2, 0)};
    case 10: return (Call){0x1015, index};
    case 11: return (Call){0x1017, index, count, 0x800 + index};
    case 12: return (Call){0x1018 + below(pair, 3), 0xC0 | level};
    case 13: return (Call){0x101B, index, count};
    default: return (Call){0x0B00, word(index % 2, level % 32)};
    }
}

static Call font_or_option_call(Pair *pair)
{
    static const uint8_t loaders[] = {1, 2, 4}, options[] = {0x10, 0x31, 0x33, 0x34, 0x36, 0x37};
    unsigned loader = loaders[below(pair, 3)], block = below(pair, 8);
    switch (below(pair, pair->text && pair->mode <= 0x13 ? 9 : 5)) {
    case 0: return (Call){0x1130, word(block, 0)};
    case 1: return (Call){word(0x12, below(pair, 2)), options[below(pair, COUNT_OF(options))]};
    case 2: return (Call){0x1A00};
    case 3: return (Call){0x1C00, .cx = 1 + below(pair, 7)};
    case 4: return (Call){0x1B00, .di = 0x400};
    case 5: return (Call){word(0x11, loader), block};
    case 6: return (Call){0x1103, below(pair, 64)};
    case 7:
        return (Call){word(0x11, below(pair, 2) << 4), word(8 + below(pair, 12), block),
                      1 + below(pair, 100), below(pair, 150)};
    default: return (Call){word(0x11, 0x10 | loader), block};
    }
}

static void compare_pictures(Pair *pair)
{
    /* Blinking follows a count of frames, which the two machines do not share. */
    call_both(pair, (Call){0x0100, .cx = 0x2000});
    call_both(pair, (Call){0x1003, 0});
    Frame ours = video_bios_picture(&pair->ours), board = video_bios_picture(&pair->board);
    assert_int_equal(ours.width, board.width);
    assert_int_equal(ours.height, board.height);
    compare(pair, "picture", ours.pixels, board.pixels,
            sizeof(uint32_t) * ours.width * ours.height);
}

static void try_mode(Pair *pair, unsigned mode)
{
    for (unsigned i = 0; i < BUFFER_BYTES; i++) {
        uint8_t byte = (uint8_t)below(pair, i < 0x800 ? 256 : 64);
        pair->ours.buffer[i] = pair->board.buffer[i] = byte == '\a' ? '\n' : byte;
    }
    pair->mode = mode;
    pair->text =
        mode <= 3 || mode == 7 || (mode >= 0x21 && mode <= 0x2A && mode != 0x25 && mode != 0x29);
    call_both(pair, (Call){(uint16_t)(mode | (below(pair, 4) ? 0 : 0x80))});
    INT10(&pair->ours, .ax = 0x1B00, .di = BUFFER_BYTES);
    pair->pages = pair->ours.buffer[BUFFER_BYTES + 0x29];
    for (unsigned i = 0; i < CALLS_PER_MODE; i++) {
        unsigned kind = below(pair, 10);
        if (pair->text)
            pair->pages = MIN(pair->pages, 0x8000U / load_le16(pair->ours.ram + BDA_START + 0x4C));
        call_both(pair, kind < 6   ? output_call(pair)
                        : kind < 8 ? palette_call(pair)
                                   : font_or_option_call(pair));
    }
    compare_pictures(pair);
}

static void both_roms_answer_alike(UNUSED void **state)
{
    static const uint8_t modes[] = {0x00, 0x01, 0x02, 0x03, 0x04, 0x05, 0x06, 0x07, 0x0D, 0x0E,
                                    0x0F, 0x10, 0x11, 0x12, 0x13, 0x21, 0x22, 0x23, 0x24, 0x25,
                                    0x26, 0x29, 0x2A, 0x2D, 0x2E, 0x2F, 0x30, 0x6A};
    static const uint8_t text_modes[] = {0x00, 0x01, 0x02, 0x03, 0x07};
    static const uint8_t vesa_modes[] = {0x2F, 0x2E, 0x29, 0x30}; /* 100h to 103h */
    Path board_rom = software_path("board/boot1.rom");
    Pair pair = {video_bios_start(OUR_VIDEO_BIOS, "fast"), video_bios_start(board_rom.text, "fast"),
                 .random = {12}};
    share_fonts(&pair);
    for (size_t i = 0; i < COUNT_OF(modes); i++)
        try_mode(&pair, modes[i]);
    for (size_t i = 0; i < COUNT_OF(vesa_modes); i++) {
        pair.mode = vesa_modes[i];
        call_both(&pair, (Call){0x4F02, (uint16_t)(0x100 + i)});
        call_both(&pair, (Call){0x4F03});
        call_both(&pair, (Call){0x4F06, 0, 832});
        call_both(&pair, (Call){0x4F07, 0, 8, 9});
        call_both(&pair, (Call){0x4F07, 1});
        compare_pictures(&pair);
    }
    for (uint16_t lines = 0; lines < 2; lines++) {
        call_both(&pair, (Call){0x1200 | lines, 0x30});
        for (size_t i = 0; i < COUNT_OF(text_modes); i++)
            try_mode(&pair, text_modes[i]);
    }
    video_bios_stop(&pair.ours);
    video_bios_stop(&pair.board);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(both_roms_answer_alike)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
