#include "gfx/overlay.h"

enum { SHEET_SIZE = 128, GLYPHS_ACROSS = SHEET_SIZE / FONT_WIDTH, GLYPHS = 128 };
enum { TEXEL = TEXTURE_SPAN / SHEET_SIZE, CLEAR = 0x00, BLACK = 0xF0, WHITE = 0xFF };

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

void meter_start(Meter *meter)
{
    *meter = (Meter){rate_start(), .fewest_triangles = UINT32_MAX, .least_overdraw = UINT32_MAX};
}

void meter_count(Meter *meter, uint32_t triangles, uint32_t pixels)
{
    uint32_t overdraw = pixels / (SCREEN_WIDTH * SCREEN_HEIGHT / 10);
    if (triangles < meter->fewest_triangles)
        meter->fewest_triangles = triangles;
    if (overdraw < meter->least_overdraw)
        meter->least_overdraw = overdraw;

    if (rate_count(&meter->rate)) {
        meter->triangles = triangles;
        meter->overdraw = overdraw;
    }
}

void meter_draw(const Meter *meter)
{
    overlay_print(10, 8, (Colour){255, 224, 150}, rate_now(&meter->rate).text);
    overlay_print(100, 8, (Colour){170, 190, 200},
                  format("%u triangles  %u.%ux overdraw", meter->triangles, meter->overdraw / 10,
                         meter->overdraw % 10)
                      .text);
}

Line meter_summary(const Meter *meter)
{
    return format("%s; at least %u triangles and %u.%ux overdraw", rate_summary(&meter->rate).text,
                  meter->fewest_triangles, meter->least_overdraw / 10, meter->least_overdraw % 10);
}
