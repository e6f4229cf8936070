/* VBE functions 00h and 01h, with the blocks as version 2.0 of the standard defines them. */
#include "vga_bios/tables.h"
#include "vga_bios/vbe.h"

extern ROM uint8_t vbe_window_entry[];

enum { BLOCK_BYTES = 256 };

typedef struct PACKED ControllerInformation {
    uint32_t signature;
    uint16_t version;
    FarPointer oem;
    uint32_t capabilities;
    FarPointer modes;
    uint16_t memory_banks, software_revision;
    FarPointer vendor, product, product_revision;
} ControllerInformation;

typedef struct Field {
    uint8_t bits, position;
} Field;

typedef struct PACKED ModeInformation {
    uint16_t attributes;
    uint8_t window_attributes[2];
    uint16_t granularity_kib, window_kib, window_segments[2];
    FarPointer window_function;
    uint16_t scan_line_bytes, width, height;
    uint8_t character_width, character_height, planes, depth, banks, model, bank_kib;
    uint8_t further_pages, reserved;
    Field red, green, blue, spare;
    uint8_t direct_colour_flags;
    uint32_t linear_address;
} ModeInformation;

/* A caller of version 2.0 has room for the strings, and must get them there. */
static FarPointer give_string(FarPointer *room, ROM char *text)
{
    if (is_null(*room))
        return far_from_rom(text);
    FarPointer start = *room;
    do
        far_write8(room->segment, room->offset++, *text);
    while (*text++);
    return start;
}

void describe_controller(FarPointer buffer)
{
    enum { VESA = 0x41534556, VBE2 = 0x32454256, DAC_CAN_BE_8_BITS = 1 };
    bool version_2 = far_read32(buffer.segment, buffer.offset) == VBE2;
    far_fill8(buffer, 0, version_2 ? 2 * BLOCK_BYTES : BLOCK_BYTES);
    FarPointer room = version_2 ? far_add(buffer, BLOCK_BYTES) : far_pointer(0, 0);

    ControllerInformation information = {0};
    information.signature = VESA;
    information.version = 0x0200;
    information.oem = give_string(&room, ROM_TEXT("z486xl video BIOS"));
    information.capabilities = DAC_CAN_BE_8_BITS;
    information.modes = far_from_rom(vbe_mode_numbers);
    information.memory_banks = BANKS;
    information.software_revision = 0x0100;
    information.vendor = give_string(&room, ROM_TEXT("z486xl"));
    information.product = give_string(&room, ROM_TEXT("ET4000"));
    information.product_revision = give_string(&room, ROM_TEXT("1.0"));
    far_store(buffer, &information, sizeof information);
}

static void describe_direct_colour(ModeInformation *information, unsigned depth)
{
    unsigned outer = depth > 16 ? 8 : 5, green = depth == 16 ? 6 : outer;
    unsigned used = 2 * outer + green, spare = bits_per_pixel(MODEL_PACKED, depth) - used;
    information->blue = (Field){outer, 0};
    information->green = (Field){green, outer};
    information->red = (Field){outer, outer + green};
    information->spare = (Field){spare, spare ? used : 0};
}

void describe_mode(ROM VbeMode *mode, FarPointer buffer)
{
    enum { SUPPORTED = 0x01, HAS_SIZES = 0x02, HAS_OUTPUT = 0x04, COLOUR = 0x08 };
    enum { GRAPHICS = 0x10, HAS_LINEAR_BUFFER = 0x80 };
    enum { WINDOW_MOVES_READS_AND_WRITES = 0x07 };
    enum { AS_TEXT = 0, AS_PLANAR = 3, AS_PACKED = 4, AS_DIRECT_COLOUR = 6 };

    ROM Mode *vga_mode = find_mode(mode->vga_mode);
    MemoryModel model = vga_mode->model;
    unsigned line_bytes = mode->width * bits_per_pixel(model, mode->depth) / 8;
    unsigned page_bytes = line_bytes * mode->height;

    ModeInformation information = {0};
    information.attributes = SUPPORTED | HAS_SIZES | HAS_OUTPUT | COLOUR;
    information.window_attributes[0] = WINDOW_MOVES_READS_AND_WRITES;
    information.granularity_kib = information.window_kib = BANK_BYTES / 1024;
    information.window_segments[0] = GRAPHICS_SEGMENT;
    information.window_function = far_from_rom(vbe_window_entry);
    information.scan_line_bytes = line_bytes;
    information.width = mode->width;
    information.height = mode->height;
    information.character_width = 8;
    information.character_height = vbe_character_height(mode);
    information.planes = model == MODEL_PLANAR ? 4 : 1;
    information.depth = mode->depth;
    information.banks = information.reserved = 1;

    if (model == MODEL_TEXT) {
        information.model = AS_TEXT;
        information.window_kib = TEXT_BYTES / 1024;
        information.window_segments[0] = COLOUR_SEGMENT;
        information.character_height = video_parameters[vga_mode->parameters].character_height;
        information.further_pages = vga_mode->pages - 1;
    } else {
        information.attributes |= GRAPHICS;
        information.model = model == MODEL_PLANAR ? AS_PLANAR : AS_PACKED;
        /* Programs begin each page at a bank. */
        unsigned page_banks = (page_bytes + BANK_BYTES - 1) / BANK_BYTES;
        information.further_pages = display_memory_bytes(vga_mode) / BANK_BYTES / page_banks - 1;
    }
    if (model == MODEL_PACKED) {
        information.attributes |= HAS_LINEAR_BUFFER;
        information.linear_address = LINEAR_BUFFER_ADDRESS;
    }
    if (mode->depth > 8) {
        information.model = AS_DIRECT_COLOUR;
        describe_direct_colour(&information, mode->depth);
    }
    far_fill8(buffer, 0, BLOCK_BYTES);
    far_store(buffer, &information, sizeof information);
}
