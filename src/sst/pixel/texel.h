/* Texel formats, and the NCC tables and palette that some go through (tmu/sst1_texel_decode.sv). */
#pragma once

#include "base/state.h"
#include "sst/pixel/color.h"

typedef enum {
    TEXEL_RGB332 = 0,
    TEXEL_YIQ422 = 1,
    TEXEL_A8 = 2,
    TEXEL_I8 = 3,
    TEXEL_AI44 = 4,
    TEXEL_P8 = 5,
    TEXEL_16_BIT = 8, /* the bit that all of the following have */
    TEXEL_ARGB8332 = 8,
    TEXEL_AYIQ8422 = 9,
    TEXEL_RGB565 = 10,
    TEXEL_ARGB1555 = 11,
    TEXEL_ARGB4444 = 12,
    TEXEL_AI88 = 13,
    TEXEL_AP88 = 14,
    TEXEL_FORMATS = 16
} TexelFormat;

/* A table is four words of Y, four of I and four of Q. */
enum { NCC_TABLES = 2, NCC_I = 4, NCC_Q = 8, NCC_WORDS = 12, PALETTE_ENTRIES = 256 };

/* One format decoded ahead: a texel is its low byte's entry ORed with its high byte's. */
typedef struct TexelLookup {
    Color low[256], high[256];
    uint32_t packed[2][256]; /* the same, as bytes of blue, red, green and alpha */
} TexelLookup;

typedef struct TexelTables {
    uint32_t ncc[NCC_TABLES * NCC_WORDS];
    uint32_t palette[PALETTE_ENTRIES];

    /* A host cache. */
    uint64_t version; /* changes with the tables */
    TexelLookup lookups[NCC_TABLES][TEXEL_FORMATS];
    bool lookup_ready[NCC_TABLES][TEXEL_FORMATS];
} TexelTables;

static inline bool texel_format_has_table(TexelFormat format)
{
    return format == TEXEL_YIQ422 || format == TEXEL_AYIQ8422 || format == TEXEL_P8 ||
           format == TEXEL_AP88;
}

/* A write to the `word`th of the NCC registers, which are also the palette's port. */
void texel_tables_write(TexelTables *tables, unsigned word, uint32_t data, unsigned lanes);
void texel_tables_serialize(TexelTables *tables, State *state);

Color texel_decode(const TexelTables *tables, TexelFormat format, unsigned ncc_table, uint16_t raw);

/* Valid until the tables are next written. */
const TexelLookup *texel_lookup(TexelTables *tables, TexelFormat format, unsigned ncc_table);
