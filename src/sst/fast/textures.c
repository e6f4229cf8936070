#include "sst/fast/textures.h"

#include "base/alloc.h"

enum {
    LARGEST_TEXTURE = 2 * 257 * 257, /* with all its levels, in texels */
    TEXELS_PER_PIXEL = 8, /* that can be decoded in the time that a decoded pixel saves */
};

void textures_init(DecodedTextures *cache)
{
    cache->texels = alloc_pages(CACHED_TEXELS * sizeof *cache->texels);
}

void textures_free(DecodedTextures *cache)
{
    free_pages(cache->texels, CACHED_TEXELS * sizeof *cache->texels);
}

void textures_forget(DecodedTextures *cache)
{
    if (cache->entries_used)
        memset(cache->entries, 0, sizeof cache->entries);
    cache->texels_used = cache->entries_used = 0;
}

bool textures_are_full(const DecodedTextures *cache)
{
    return cache->entries_used > CACHED_TEXTURES / 4 * 3 ||
           cache->texels_used > CACHED_TEXELS - LARGEST_TEXTURE;
}

static TextureKey key_of(const Registers *registers, SstSpan levels)
{
    uint32_t layout =
        registers->word[REG_T_LOD] / field_with(LOD_ODD, 1); /* that bit and all above */
    TextureKey key = {reg_field(registers, TEX_FORMAT) << 1 | reg_field(registers, TEX_NCC_TABLE),
                      .layout = layout << 8 | levels.first << 4 | levels.last};
    bool may_be_multibase = reg_field(registers, LOD_MULTIBASE);
    for (unsigned i = 0; i < COUNT_OF(key.bases); i++)
        key.bases[i] = i == 0 || may_be_multibase ? registers->word[REG_TEX_BASE + i] : 0;
    return key;
}

static CachedTexture *entry_for(DecodedTextures *cache, const TextureKey *key)
{
    uint32_t hash = (key->bases[0] + key->layout * 31 + (key->format << 20)) * 0x9E3779B1u >> 16;
    for (;; hash++) {
        CachedTexture *entry = &cache->entries[hash % CACHED_TEXTURES];
        if (!entry->size || memcmp(&entry->key, key, sizeof *key) == 0)
            return entry;
    }
}

static bool was_written_since(const DecodedTextures *cache, const BatchPlan *plan, uint64_t writes)
{
    const TextureMode *mode = &plan->draw->texture;
    for (int level = plan->levels.first; level <= plan->levels.last; level++) {
        const Mip *mip = &mode->mips[level];
        uint32_t end = mip->base + ((uint32_t)(mip->last_row + 1) << mip->row_shift);
        for (uint32_t at = mip->base & -TEXTURE_PAGE_BYTES; at < end; at += TEXTURE_PAGE_BYTES)
            if (cache->last_write[(at & mode->address_mask) / TEXTURE_PAGE_BYTES] > writes)
                return true;
    }
    return false;
}

void textures_find(DecodedTextures *cache, BatchPlan *plan, const Registers *registers,
                   const TexelTables *tables, uint32_t pixels)
{
    TextureKey key = key_of(registers, plan->levels);
    CachedTexture *entry = entry_for(cache, &key);
    if (!entry->size) {
        *entry = (CachedTexture){.key = key, .size = batch_decoded_size(plan)};
        cache->entries_used++;
    }

    uint64_t table_version = texel_format_has_table(key.format >> 1) ? tables->version : 0;
    if (entry->table_version != table_version ||
        (entry->checked != cache->writes && was_written_since(cache, plan, entry->checked))) {
        entry->decoded.texels = NULL;
        entry->pixels = 0;
    }
    entry->table_version = table_version;
    entry->checked = cache->writes;

    if (!entry->decoded.texels) {
        entry->pixels += pixels;
        if (entry->pixels < entry->size / TEXELS_PER_PIXEL)
            return;
        if (!entry->room) {
            entry->room = cache->texels + cache->texels_used;
            cache->texels_used += entry->size;
        }
        entry->decoded = batch_decode_texture(plan, entry->room);
    }
    plan->decoded = entry->decoded;
}
