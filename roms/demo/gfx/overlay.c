#include "gfx/overlay.h"

#include "gfx/fixed.h"
#include "pc/timer.h"

enum { SHEET_SIZE = 128, GLYPHS_ACROSS = SHEET_SIZE / FONT_WIDTH, GLYPHS = 128 };
enum { TEXEL = TEXTURE_SPAN / SHEET_SIZE, CLEAR = 0x00, BLACK = 0xF0, WHITE = 0xFF };
enum { LAP_MS = 500 };

static uint8_t sheet[SHEET_SIZE][SHEET_SIZE];
static const Texture font = {OVERLAY_SLOT, SHEET_SIZE, TEXELS_ALPHA_INTENSITY, false, sheet[0]};

void overlay_load_font(void)
{
    for (int glyph = 0; glyph < GLYPHS; glyph++) {
        int left = glyph % GLYPHS_ACROSS * FONT_WIDTH, top = glyph / GLYPHS_ACROSS * FONT_HEIGHT;
        for (int y = 0; y < FONT_HEIGHT; y++) {
            int ink = bios_font[glyph][y], shadow = y ? bios_font[glyph][y - 1] >> 1 : 0;
            for (int x = 0, bit = 0x80; bit; x++, bit >>= 1)
                sheet[top + y][left + x] = ink & bit ? WHITE : shadow & bit ? BLACK : CLEAR;
        }
    }
    voodoo_load_texture(&font);
}

void overlay_print(int x, int y, Colour colour, const char *text)
{
    voodoo_use(STYLE_OVERLAY, &font);
    for (; *text; text++, x += FONT_WIDTH) {
        if (*text == ' ')
            continue;
        voodoo_rectangle(&(Rectangle){
            .left = x * SUBPIXELS,
            .top = y * SUBPIXELS,
            .right = (x + FONT_WIDTH) * SUBPIXELS,
            .bottom = (y + FONT_HEIGHT) * SUBPIXELS,
            .s = *text % GLYPHS_ACROSS * FONT_WIDTH * TEXEL,
            .t = *text / GLYPHS_ACROSS * FONT_HEIGHT * TEXEL,
            .span_s = FONT_WIDTH * TEXEL,
            .span_t = FONT_HEIGHT * TEXEL,
            .colour = colour,
        });
    }
}

static uint32_t rate_of(uint32_t frames, uint32_t ms)
{
    return divide(wide_multiply(frames, 10000) + ms / 2, max(ms, 1));
}

void meter_start(Meter *meter)
{
    uint32_t now = timer_ms();
    *meter = (Meter){.start_ms = now, .lap_ms = now};
}

void meter_count(Meter *meter, uint32_t triangles, uint32_t pixels)
{
    uint32_t now = timer_ms(), overdraw = pixels / (SCREEN_WIDTH * SCREEN_HEIGHT / 10);
    bool first = meter->frames++ == 0;
    if (first || triangles < meter->fewest_triangles)
        meter->fewest_triangles = triangles;
    if (first || overdraw < meter->least_overdraw)
        meter->least_overdraw = overdraw;

    if (first || now - meter->lap_ms >= LAP_MS) {
        meter->rate = rate_of(meter->frames - meter->lap_frames, now - meter->lap_ms);
        meter->triangles = triangles;
        meter->overdraw = overdraw;
        meter->lap_ms = now;
        meter->lap_frames = meter->frames;
    }
}

void meter_draw(const Meter *meter)
{
    overlay_print(10, 8, (Colour){255, 224, 150},
                  format("%u.%u fps", meter->rate / 10, meter->rate % 10).text);
    overlay_print(100, 8, (Colour){170, 190, 200},
                  format("%u triangles  %u.%ux overdraw", meter->triangles, meter->overdraw / 10,
                         meter->overdraw % 10)
                      .text);
}

Line meter_summary(const Meter *meter)
{
    uint32_t rate = rate_of(meter->frames, timer_ms() - meter->start_ms);
    return format("%u frames at %u.%u fps; at least %u triangles and %u.%ux overdraw",
                  meter->frames, rate / 10, rate % 10, meter->fewest_triangles,
                  meter->least_overdraw / 10, meter->least_overdraw % 10);
}
