#include "machine/roms.h"

#include <stdlib.h>
#include <unistd.h>
#include <zlib.h>

#include "base/alloc.h"

enum {
    SMALL_BIOS_BYTES = 64 << 10,
    SLOT_BYTES = 128 << 10,
    OPTION_ROM_SIGNATURE = 0xAA55,
    OPTION_ROM_BLOCK_BYTES = 512,
    OPTION_ROM_ALIGNMENT = 2 << 10,
    BOARD_VGA_BIOS_BYTES = 32 << 10,
    ZEROED_START = 0xCE000 - MEMORY_ROM_START,
    ZEROED_BYTES = 0x2000,
};

typedef struct RomKind {
    const char *title, *option, *package, *package_folder;
    const char *names[2]; /* the board's, then the package's */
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
    "system BIOS", "--bios", "bochsbios", "/usr/share/bochs", {"boot0.rom", "BIOS-bochs-legacy"},
    place_bios,
};
static const RomKind video_bios = {
    "video BIOS",   "--vga-bios", "vgabios", "/usr/share/vgabios", {"boot1.rom", "vgabios.bin"},
    place_vga_bios,
};

static char *find_in(const char *folder, const RomKind *kind)
{
    for (size_t i = 0; i < COUNT_OF(kind->names); i++) {
        char *path = alloc_printf("%s/%s", folder, kind->names[i]);
        if (access(path, F_OK) == 0 && !file_is_special(path))
            return path;
        free(path);
    }
    return NULL;
}

/* A folder that the user names is the only one searched: another ROM would be a surprise. */
static char *find(const RomKind *kind, Error *error)
{
    const char *chosen = getenv("Z486_ROM_DIR");
    if (chosen && *chosen) {
        char *path = find_in(chosen, kind);
        if (!path)
            error_set(error,
                      "no %s: neither %s nor %s is in %s, which Z486_ROM_DIR names; unset it to "
                      "use the package %s",
                      kind->title, kind->names[0], kind->names[1], chosen, kind->package);
        return path;
    }
    char *path = find_in(Z486XL_ROM_FOLDER, kind);
    if (!path)
        path = find_in(kind->package_folder, kind);
    if (!path)
        error_set(error,
                  "no %s: neither %s nor %s is in %s or %s; install the package %s or use %s",
                  kind->title, kind->names[0], kind->names[1], Z486XL_ROM_FOLDER,
                  kind->package_folder, kind->package, kind->option);
    return path;
}

static bool load(Roms *roms, const RomKind *kind, const char *given, uint32_t *hash, Error *error)
{
    char *path = *given ? alloc_string(given) : find(kind, error);
    Bytes file = {0};
    size_t offset;
    bool ok = path && file_read(path, SLOT_BYTES, &file, error) &&
              kind->place(path, file, &offset, error);
    if (ok) {
        memcpy(roms->image + offset, file.data, file.size);
        *hash = (uint32_t)crc32_z(0, file.data, file.size);
    }
    free(file.data);
    free(path);
    return ok;
}

/*
 * With a video BIOS that outgrows the board's 32 KiB, these are not the board's ROMs. Our option
 * ROM then follows it, and mends the free ones' faults.
 */
static void add_shim_rom(uint8_t *image)
{
    size_t stated = (size_t)image[2] * OPTION_ROM_BLOCK_BYTES;
    if (load_le16(image) != OPTION_ROM_SIGNATURE || stated <= BOARD_VGA_BIOS_BYTES)
        return;
    uint8_t *rom = image + scale_up(stated, 1, OPTION_ROM_ALIGNMENT) * OPTION_ROM_ALIGNMENT;
    if (rom + shim_rom_bytes > image + SLOT_BYTES)
        return;
    memcpy(rom, shim_rom, shim_rom_bytes);
    /* The bytes of an option ROM add up to zero. */
    for (size_t i = 0; i < shim_rom_bytes; i++)
        rom[shim_rom_bytes - 1] -= shim_rom[i];
}

bool roms_load(Roms *roms, const Config *config, Error *error)
{
    memset(roms->image, 0xFF, sizeof roms->image);
    memset(roms->image + ZEROED_START, 0, ZEROED_BYTES);
    roms->hashes = (RomHashes){0};
    bool ok = load(roms, &system_bios, config->bios, &roms->hashes.bios, error) &&
              (option_path_is_none(config->vga_bios) ||
               load(roms, &video_bios, config->vga_bios, &roms->hashes.vga_bios, error));
    add_shim_rom(roms->image);
    return ok;
}
