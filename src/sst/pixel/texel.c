#include "sst/pixel/texel.h"

#include "sst/frontend/fields.h"

void texel_tables_write(TexelTables *tables, unsigned word, uint32_t data, unsigned lanes)
{
    bool for_palette = word >= NCC_I && word < NCC_WORDS && field_of(data, PALETTE_WRITE);
    uint32_t *entry = for_palette ? &tables->palette[field_of(data, PALETTE_PAIR) * 2 + word % 2]
                                  : &tables->ncc[word];
    uint32_t value = for_palette ? field_of(data, PALETTE_COLOR) : merge_lanes(*entry, data, lanes);
    if (*entry == value)
        return;
    *entry = value;
    tables->version++;
    for (unsigned table = 0; table < NCC_TABLES; table++) {
        bool *ready = tables->lookup_ready[table];
        ready[TEXEL_YIQ422] = ready[TEXEL_AYIQ8422] = ready[TEXEL_P8] = ready[TEXEL_AP88] = false;
    }
}

void texel_tables_serialize(TexelTables *tables, State *state)
{
    STATE_ARRAY(state, tables, ncc);
    STATE_ARRAY(state, tables, palette);
    if (state_loading(state)) {
        memset(tables->lookup_ready, 0, sizeof tables->lookup_ready);
        tables->version++;
    }
}

/* Widens raw[high:low] to eight bits by repeating it. */
static int widen(uint16_t raw, unsigned high, unsigned low)
{
    unsigned width = high - low + 1, value = bits(raw, high, low) << (8 - width);
    for (; width < 8; width *= 2)
        value |= value >> width;
    return (int)value;
}

static Color from_yiq(const uint32_t *table, uint16_t raw, int alpha)
{
    unsigned step = bits(raw, 7, 4);
    int y = (uint8_t)(table[step / 4] >> step % 4 * 8);
    uint32_t i = table[NCC_I + bits(raw, 3, 2)], q = table[NCC_Q + bits(raw, 1, 0)];
    return color_of(clamp8(y + sign_extend(i >> 18, 9) + sign_extend(q >> 18, 9)),
                    clamp8(y + sign_extend(i >> 9, 9) + sign_extend(q >> 9, 9)),
                    clamp8(y + sign_extend(i, 9) + sign_extend(q, 9)), alpha);
}

Color texel_decode(const TexelTables *tables, TexelFormat format, unsigned ncc_table, uint16_t raw)
{
    int low = (uint8_t)raw, alpha = format & TEXEL_16_BIT ? raw >> 8 : 255;
    switch (format) {
    case TEXEL_RGB332:
    case TEXEL_ARGB8332:
        return color_of(widen(raw, 7, 5), widen(raw, 4, 2), widen(raw, 1, 0), alpha);
    case TEXEL_YIQ422:
    case TEXEL_AYIQ8422: return from_yiq(&tables->ncc[ncc_table * NCC_WORDS], raw, alpha);
    case TEXEL_A8: return color_gray(low);
    case TEXEL_I8:
    case TEXEL_AI88: return color_with_alpha(color_gray(low), alpha);
    case TEXEL_AI44: return color_with_alpha(color_gray(widen(raw, 3, 0)), widen(raw, 7, 4));
    case TEXEL_P8:
    case TEXEL_AP88: return color_with_alpha(color_from_argb(tables->palette[low]), alpha);
    case TEXEL_RGB565: return color_with_alpha(color_from_argb(rgb888_from_565(raw)), 255);
    case TEXEL_ARGB1555:
        return color_of(widen(raw, 14, 10), widen(raw, 9, 5), widen(raw, 4, 0), widen(raw, 15, 15));
    case TEXEL_ARGB4444:
        return color_of(widen(raw, 11, 8), widen(raw, 7, 4), widen(raw, 3, 0), widen(raw, 15, 12));
    default: return color_gray(0);
    }
}

static uint32_t packed_from(Color color)
{
    return (uint32_t)color[ALPHA] << 24 |
           (uint32_t)(color[GREEN] << 16 | color[RED] << 8 | color[BLUE]);
}

/* In every format, each bit of the result depends on only one of the two bytes. */
const TexelLookup *texel_lookup(TexelTables *tables, TexelFormat format, unsigned ncc_table)
{
    TexelLookup *lookup = &tables->lookups[ncc_table][format];
    if (tables->lookup_ready[ncc_table][format])
        return lookup;
    for (unsigned byte = 0; byte < 256; byte++) {
        lookup->low[byte] = texel_decode(tables, format, ncc_table, byte);
        lookup->high[byte] = texel_decode(tables, format, ncc_table, byte << 8) & ~lookup->low[0];
        lookup->packed[0][byte] = packed_from(lookup->low[byte]);
        lookup->packed[1][byte] = packed_from(lookup->high[byte]);
    }
    tables->lookup_ready[ncc_table][format] = true;
    return lookup;
}
