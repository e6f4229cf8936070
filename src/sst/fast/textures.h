/*
 * Decoded textures, a host cache. A texture is decoded once it has been drawn with for long enough
 * to repay that, so one that keeps changing is simply read from the TMU's memory.
 */
#pragma once

#include "sst/pixel/batch.h"

enum {
    CACHED_TEXTURES = 2048,
    CACHED_TEXELS = 6 << 20, /* more than the TMU's memory holds */
    TEXTURE_PAGE_BYTES = 1024,
};

/* All that decides which texels a texture has, apart from the memory and the tables. */
typedef struct TextureKey {
    uint32_t format, layout, bases[4];
} TextureKey;

typedef struct CachedTexture {
    TextureKey key;
    uint32_t size;          /* in texels; 0 for an unused entry */
    uint32_t *room;         /* NULL until it is first decoded */
    uint32_t pixels;        /* drawn from memory since it last changed */
    uint64_t checked;       /* DecodedTextures.writes when it was last known to be unchanged */
    uint64_t table_version; /* likewise */
    DecodedTexture decoded;
} CachedTexture;

typedef struct DecodedTextures {
    uint32_t *texels;
    uint32_t texels_used, entries_used;
    uint64_t writes, last_write[SST_TMU_BYTES / TEXTURE_PAGE_BYTES];
    CachedTexture entries[CACHED_TEXTURES];
} DecodedTextures;

void textures_init(DecodedTextures *cache);
void textures_free(DecodedTextures *cache);

/* Empties the cache. This, or a change to a texture, invalidates what textures_find() gave out. */
void textures_forget(DecodedTextures *cache);

/* If so, textures_forget() must come before the next textures_find(). */
bool textures_are_full(const DecodedTextures *cache);

/* Sets plan->decoded, if it pays, for a textured triangle of that many pixels. */
void textures_find(DecodedTextures *cache, BatchPlan *plan, const Registers *registers,
                   const TexelTables *tables, uint32_t pixels);

/* A write at an address in the TMU's memory, which stays inside 16 aligned bytes. */
static inline void textures_note_write(DecodedTextures *cache, uint32_t address)
{
    cache->last_write[address / TEXTURE_PAGE_BYTES] = ++cache->writes;
}
