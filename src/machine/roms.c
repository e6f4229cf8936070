#include "machine/roms.h"

#include <stdlib.h>
#include <zlib.h>

#include "base/alloc.h"

enum {
    SMALL_BIOS_BYTES = 64 << 10,
    SLOT_BYTES = 128 << 10,
    OPTION_ROM_SIGNATURE = 0xAA55,
    OPTION_ROM_BLOCK_BYTES = 512,
    ZEROED_START = 0xCE000 - MEMORY_ROM_START,
    ZEROED_BYTES = 0x2000,
};

/* Built from roms/. */
extern const uint8_t built_in_bios[], built_in_vga_bios[];
extern const size_t built_in_bios_bytes, built_in_vga_bios_bytes;

typedef struct RomKind {
    const char *title;
    const char *names[2]; /* the board's, then Bochs's */
    const uint8_t *built_in;
    const size_t *built_in_bytes;
    /* Checks the image, and says where in the ROM area it goes. */
    bool (*place)(const char *path, Bytes file, size_t *offset, Error *error);
} RomKind;

static bool place_bios(const char *path, Bytes file, size_t *offset, Error *error)
{
    *offset = MEMORY_ROM_BYTES - file.size;
    return file.size == SMALL_BIOS_BYTES || file.size == SLOT_BYTES ||
           error_set(error, "%s: %zu bytes long, but a system BIOS is 64 or 128 KiB", path,
                     file.size);
}

static bool place_vga_bios(const char *path, Bytes file, size_t *offset, Error *error)
{
    *offset = 0;
    if (file.size < 3 || load_le16(file.data) != OPTION_ROM_SIGNATURE)
        return error_set(error, "%s: not a video BIOS: it does not begin with 55 AA", path);
    size_t stated = (size_t)file.data[2] * OPTION_ROM_BLOCK_BYTES;
    return file.size >= stated ||
           error_set(error, "%s: truncated: %zu bytes of the %zu that its header states", path,
                     file.size, stated);
}

static const RomKind system_bios = {
    "system BIOS", {"boot0.rom", "BIOS-bochs-legacy"}, built_in_bios, &built_in_bios_bytes,
    place_bios,
};
static const RomKind video_bios = {
    "video BIOS",   {"boot1.rom", "vgabios.bin"}, built_in_vga_bios, &built_in_vga_bios_bytes,
    place_vga_bios,
};

static char *find_in(const char *folder, const RomKind *kind)
{
    for (size_t i = 0; i < COUNT_OF(kind->names); i++) {
        char *path = alloc_printf("%s/%s", folder, kind->names[i]);
        if (file_exists(path) && !file_is_special(path))
            return path;
        free(path);
    }
    return NULL;
}

/*
 * Leaves `path` NULL for the built-in image. A folder that the user names must have the file:
 * another ROM would be a surprise.
 */
static bool find(const RomKind *kind, const char *given, char **path, Error *error)
{
    const char *chosen = getenv("Z486_ROM_DIR");
    bool is_chosen = chosen && *chosen;
    *path = *given ? alloc_string(given) : find_in(is_chosen ? chosen : Z486XL_ROM_FOLDER, kind);
    return *path || !is_chosen ||
           error_set(error,
                     "no %s: neither %s nor %s is in %s, which Z486_ROM_DIR names; unset it to "
                     "use the built-in one",
                     kind->title, kind->names[0], kind->names[1], chosen);
}

static bool load(Roms *roms, const RomKind *kind, const char *given, uint32_t *hash, Error *error)
{
    char *path;
    Bytes file = {0};
    bool ok =
        find(kind, given, &path, error) && (!path || file_read(path, SLOT_BYTES, &file, error));
    Bytes rom = path ? file : (Bytes){(uint8_t *)kind->built_in, *kind->built_in_bytes};
    size_t offset;
    ok = ok && kind->place(path ? path : kind->title, rom, &offset, error);
    if (ok) {
        memcpy(roms->image + offset, rom.data, rom.size);
        *hash = (uint32_t)crc32_z(0, rom.data, rom.size);
    }
    free(file.data);
    free(path);
    return ok;
}

bool roms_load(Roms *roms, const Config *config, Error *error)
{
    memset(roms->image, 0xFF, sizeof roms->image);
    memset(roms->image + ZEROED_START, 0, ZEROED_BYTES);
    roms->hashes = (RomHashes){0};
    return load(roms, &system_bios, config->bios, &roms->hashes.bios, error) &&
           (option_path_is_none(config->vga_bios) ||
            load(roms, &video_bios, config->vga_bios, &roms->hashes.vga_bios, error));
}
