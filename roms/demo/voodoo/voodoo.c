/* Finding and starting the card, and all of its state. Triangles are in setup.c. */
#include "voodoo/voodoo.h"

#include "gfx/fixed.h"
#include "pc/io.h"
#include "pc/pci.h"
#include "voodoo/registers.h"

enum { VENDOR_3DFX = 0x121A, DEVICE_SST1 = 0x0001 };
#define UNUSED_ADDRESS 0xE0000000u

enum { BUFFER_PAGES = SCREEN_WIDTH * SCREEN_HEIGHT * 2 / 4096, TILES = SCREEN_WIDTH / 64 };
enum { INIT1_RUNNING = INIT1_TIMING | TILES << INIT1_TILES_SHIFT | INIT1_DRIVE_VIDEO_PINS };
enum { FBZ_ALWAYS = FBZ_CLIP | FBZ_DITHER | FBZ_WRITE_RGB | FBZ_BACK_BUFFER | FBZ_W_BUFFER };
enum { FARTHEST_DEPTH = 0xFFFF, SLOT_BYTES = 128 << 10 };

/* In quarters. zSST takes only half of the gradients' logarithm, so it picks too coarse a level. */
enum { LOD_BIAS = -5 };

volatile Registers *sst;
static int pci_device;

uint32_t voodoo_find(void)
{
    pci_device = pci_find(VENDOR_3DFX, DEVICE_SST1);
    if (pci_device == PCI_NOT_FOUND)
        return 0;

    /* Some BIOSes give the card an address and some do not. */
    if (!(pci_read(pci_device, PCI_BAR0) & ~PCI_BAR_FLAGS))
        pci_write(pci_device, PCI_BAR0, UNUSED_ADDRESS);
    pci_write(pci_device, PCI_COMMAND, PCI_COMMAND_MEMORY);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a BAR is an address
    sst = (volatile Registers *)(pci_read(pci_device, PCI_BAR0) & ~PCI_BAR_FLAGS);
    return (uint32_t)sst;
}

bool voodoo_found(void)
{
    return sst != NULL;
}

void voodoo_wait(void)
{
    while (sst->status & (STATUS_BUSY | STATUS_SWAPS_PENDING))
        wait_for_interrupt();
}

/* These registers skip the FIFO, so the card must be idle when they change. */
static void unlock_init_registers(bool unlocked)
{
    voodoo_wait();
    pci_write(pci_device, PCI_INIT_ENABLE,
              ENABLE_FIFO_WRITES | (unlocked ? ENABLE_INIT_WRITES : 0));
}

static uint32_t pack(Colour colour)
{
    return colour.r << 16 | colour.g << 8 | colour.b;
}

static void reset(void)
{
    sst->fbiInit1 = INIT1_TIMING | INIT1_RESET_VIDEO | INIT1_BLANK;
    sst->fbiInit0 = INIT0_TIMING | INIT0_RESET_GRAPHICS | INIT0_RESET_FIFO;
    voodoo_wait();
    sst->fbiInit0 = INIT0_TIMING;
    sst->fbiInit2 = INIT2_TIMING | BUFFER_PAGES << INIT2_BUFFER_PAGES_SHIFT;
    sst->fbiInit3 = INIT3_TIMING;
    sst->fbiInit4 = INIT4_TIMING;
    sst->trexInit0 = TREX_INIT0_TIMING;
    sst->trexInit1 = TREX_INIT1_TIMING;
    voodoo_wait();
}

/* 640 x 480 at 60 Hz. */
static void start_video(void)
{
    sst->hSync = 704 << 16 | 96;    /* clocks off, on */
    sst->vSync = 523 << 16 | 2;     /* lines off, on */
    sst->backPorch = 25 << 16 | 38; /* lines, clocks */
    sst->videoDimensions = SCREEN_HEIGHT << 16 | (SCREEN_WIDTH - 1);
    sst->fbiInit1 = INIT1_RUNNING;

    /* A straight gamma table, since the board has none and should show the same picture. */
    for (int i = 0; i <= 32; i++) {
        uint8_t level = min(8 * i, 255);
        sst->clutData = i << 24 | pack((Colour){level, level, level});
    }
}

void voodoo_open(void)
{
    unlock_init_registers(true);
    reset();
    start_video();

    sst->clipLeftRight = SCREEN_WIDTH;
    sst->clipLowYHighY = SCREEN_HEIGHT;
    sst->fbzColorPath = PATH_TEXTURE_ENABLE | PATH_RGB_FROM_TEXTURE | PATH_ALPHA_FROM_TEXTURE |
                        PATH_TIMES_ITERATED_RGB | PATH_SUBPIXEL_CORRECTION;
    voodoo_clear((Colour){0, 0, 0});
    voodoo_swap();
    voodoo_wait();

    sst->fbiInit0 = INIT0_TIMING | INIT0_SHOW_VOODOO;
    unlock_init_registers(false);
}

void voodoo_close(void)
{
    unlock_init_registers(true);
    sst->fbiInit0 = INIT0_TIMING;
    unlock_init_registers(false);
}

void voodoo_clear(Colour colour)
{
    /* On zSST drawing can overtake a swap that waits for the retrace. A write to fbzMode cannot. */
    sst->fbzMode = FBZ_ALWAYS | FBZ_WRITE_DEPTH;
    sst->color1 = pack(colour);
    sst->zaColor = FARTHEST_DEPTH;
    sst->fastfillCMD = 0;
}

void voodoo_swap(void)
{
    sst->swapbufferCMD = SWAP_AT_RETRACE;
}

/* The table is indexed by the top of a floating-point W: four entries for each doubling. */
static int32_t w_of_fog_entry(int entry)
{
    return (8 * 256 << entry / 4) / (8 - entry % 4);
}

void voodoo_set_fog(Colour colour, int (*density)(int32_t w))
{
    sst->fogColor = pack(colour);
    for (int word = 0; word < COUNT(sst->fogTable); word++) {
        uint32_t pair = 0;
        for (int half = 0; half < 2; half++) {
            int here = density(w_of_fog_entry(2 * word + half));
            int next = density(w_of_fog_entry(2 * word + half + 1));
            uint32_t step = min(4 * (next - here), 255); /* 6.2 */
            pair |= (here << 8 | step) << 16 * half;
        }
        sst->fogTable[word] = pair;
    }
}

void voodoo_set_palette(const Colour palette[256])
{
    /* The data holds the upper seven bits of the index, and the address the lowest. */
    for (int i = 0; i < 256; i++)
        sst->nccTable0_iq[i % 8] = PALETTE_WRITE | i / 2 << 24 | pack(palette[i]);
}

/* Level 0 is always the one of 256 x 256. */
static int level_of(int size)
{
    return 8 - __builtin_ctz(size);
}

static void select_texture(const Texture *texture, uint32_t mode)
{
    int first = level_of(texture->size);
    int last = texture->mipmapped ? level_of(SMALLEST_MIP) : first;
    sst->textureMode = mode | texture->format << TEX_FORMAT_SHIFT | TEX_OWN_TEXEL_ONLY;
    sst->tLOD = 4 * first << LOD_MIN_SHIFT | 4 * last << LOD_MAX_SHIFT |
                (LOD_BIAS & LOD_FIELD) << LOD_BIAS_SHIFT;
    sst->texBaseAddr = texture->slot * SLOT_BYTES / 8;
}

void voodoo_load_texture(const Texture *texture)
{
    voodoo_wait(); /* on zSST, texels can overtake a triangle that still needs the old ones */
    select_texture(texture, TEX_SEQUENTIAL_DOWNLOAD);

    const uint8_t *texel = texture->texels;
    int smallest = texture->mipmapped ? SMALLEST_MIP : texture->size;
    for (int size = texture->size; size >= smallest; size /= 2) {
        volatile uint8_t *level =
            (volatile uint8_t *)sst + TEXTURE_WINDOW + (level_of(size) << TEXTURE_LOD_SHIFT);
        for (int t = 0; t < size; t++) {
            volatile uint32_t *row = (volatile uint32_t *)(level + (t << TEXTURE_ROW_SHIFT));
            for (int s = 0; s < size; s += 4, texel += 4)
                *row++ = texel[0] | texel[1] << 8 | texel[2] << 16 | (uint32_t)texel[3] << 24;
        }
    }
}

#define BLEND(source, destination)                                                                 \
    (ALPHA_BLEND | (source) << ALPHA_SOURCE_SHIFT | (destination) << ALPHA_DESTINATION_SHIFT)

void voodoo_use(Style style, const Texture *texture)
{
    static const struct {
        uint32_t fbz, alpha, fog, texture;
    } modes[] = {
        [STYLE_SOLID] = {FBZ_DEPTH_TEST_LESS | FBZ_WRITE_DEPTH, 0, FOG_FROM_TABLE,
                         TEX_PERSPECTIVE | TEX_BILINEAR},
        /* zSST draws a pixel on a shared edge twice. Writing its depth stops the second time. */
        [STYLE_TRANSLUCENT] = {FBZ_DEPTH_TEST_LESS | FBZ_WRITE_DEPTH | FBZ_DITHER_SUBTRACT,
                               BLEND(FACTOR_ALPHA, FACTOR_ONE_MINUS_ALPHA), FOG_FROM_TABLE,
                               TEX_PERSPECTIVE | TEX_BILINEAR},
        [STYLE_GLOW] = {FBZ_DEPTH_TEST_LESS | FBZ_DITHER_SUBTRACT,
                        ALPHA_TEST_GREATER | BLEND(FACTOR_ONE, FACTOR_ONE), 0,
                        TEX_BILINEAR | TEX_CLAMP},
        [STYLE_OVERLAY] = {0, ALPHA_TEST_GREATER, 0, 0},
    };
    sst->fbzMode = FBZ_ALWAYS | modes[style].fbz;
    sst->alphaMode = modes[style].alpha;
    sst->fogMode = modes[style].fog;
    select_texture(texture, modes[style].texture);
}
