#include "cave/textures.h"

#include "gfx/fixed.h"
#include "gfx/noise.h"

/*
 * A painter gives the texel at (x, y), which run from 0 to 255 whatever the texture's size.
 *
 * No texture is wider than 128: zSST's cache then holds 64 rows of it, more than most triangles
 * cross. With 256 it would hold 32, and they would evict each other on every scan line.
 */
typedef int Painter(int x, int y);

enum { LARGE = 128, SMALL = 64 };

static Texture textures[MATERIALS];
static uint8_t texels[MATERIALS][LARGE * LARGE * 4 / 3];
static Colour palette[256];

/* Noise with so many bumps across the texture. */
static int bumps(int x, int y, int count)
{
    return noise_smooth(x * count, y * count, count);
}

/* Of points scattered one to a square, the nearest two. The borders between them make cracks. */
typedef struct Cell {
    int border;  /* how much farther the second is: 0 on a border */
    int x, y;    /* from the nearest, 256 to a square */
    int variety; /* 0 to 255, the same all over one cell */
} Cell;

static Cell cell_at(int x, int y, int across, int down)
{
    int first = INT32_MAX, second = INT32_MAX;
    Cell cell = {0};
    x *= across;
    y *= down;
    for (int row = (y >> 8) - 1; row <= (y >> 8) + 1; row++) {
        for (int column = (x >> 8) - 1; column <= (x >> 8) + 1; column++) {
            int name = noise_at(column & (across - 1), row & (down - 1));
            int dx = x - (column * 256 + name), dy = y - (row * 256 + noise_at(name, 1));
            int distance = dx * dx + dy * dy;
            second = min(second, max(first, distance));
            if (distance < first) {
                first = distance;
                cell = (Cell){0, dx, dy, noise_at(name, 2)};
            }
        }
    }
    cell.border = square_root(second) - square_root(first);
    return cell;
}

/* Bumps lit from above: bright where they rise, dark where they fall. */
static int relief(int x, int y, int count)
{
    return bumps(x, y + 2, count) - bumps(x, y - 1, count);
}

static int paint_rock(int x, int y)
{
    int warp = bumps(x, y, 16), broad = bumps(x, y, 8);
    Cell slab = cell_at(x + warp / 20, y + broad / 12 + warp / 40, 4, 8);
    int face = 160 + slab.variety / 5 - slab.y / 3 + warp / 7 + noise_at(x, y) / 9;
    int crack = max(0, 24 - slab.border) * max(0, 150 + broad) / 32;
    return face + relief(x, y, 32) / 3 - crack;
}

/* Streaks where the water ran, and ledges where it stood. */
static int paint_flowstone(int x, int y)
{
    int streaks = noise_smooth(x * 16, bumps(x, y, 4) + 128, 16);
    int ledge = (y + streaks / 8 + bumps(x, y, 4) / 5) & 63;
    return 160 + streaks / 4 + ledge + relief(x, y, 16) / 2 + noise_at(x, y) / 10;
}

/* Four courses of two blocks. */
static int paint_masonry(int x, int y)
{
    int course = y / 64, along = (x + course % 2 * 64) % 256;
    int u = along % 128, v = y % 64;
    int edge = min(min(u, 127 - u), min(v, 63 - v)) + bumps(x, y, 32) / 56;
    int face = 190 + noise_at(along / 128, course) / 6 + relief(x, y, 32) / 6 + bumps(x, y, 8) / 7 +
               noise_at(x, y) / 16;
    if (edge < 2)
        return face / 3;
    return edge < 6 ? face + (v < 32 ? 28 : -36) : face;
}

/* Four facets side by side, with bright edges. */
static int paint_crystal(int x, int y)
{
    static const uint8_t facets[] = {225, 140, 195, 115};
    int edge = min(x % 64, 64 - x % 64);
    return facets[x / 64] + max(0, 8 - edge) * 12 + bumps(x + y, y, 8) / 6 + x % 64 / 3;
}

/* Alpha: how much the water's own colour hides the reflection. */
static int paint_water(int x, int y)
{
    int wave = bumps(x, y, 8) + bumps(x + 77, y + 31, 16) / 2;
    int crest = max(0, 48 - abs(wave));
    return 84 + wave / 6 + crest * crest / 22;
}

static int paint_glow(int x, int y)
{
    int fall = max(0, 124 - square_root((x - 126) * (x - 126) + (y - 126) * (y - 126)));
    return fall * fall / 124 * (124 + fall) / 120;
}

/* Each smaller level averages four texels. That is sound for the palette too, as it is a ramp. */
static void add_mipmaps(uint8_t *level, int size)
{
    for (; size > SMALLEST_MIP; level += size * size, size /= 2) {
        uint8_t *out = level + size * size;
        for (int y = 0; y < size; y += 2) {
            for (const uint8_t *in = &level[y * size]; in < &level[(y + 1) * size]; in += 2)
                *out++ = (in[0] + in[1] + in[size] + in[size + 1] + 2) / 4;
        }
    }
}

static void paint(Material material, Painter *painter, int size, TexelFormat format)
{
    uint8_t *out = texels[material];
    for (int y = 0; y < 256; y += 256 / size)
        for (int x = 0; x < 256; x += 256 / size)
            *out++ = clamp(painter(x, y), 0, 255);

    bool mipmapped = material != MATERIAL_GLOW;
    if (mipmapped)
        add_mipmaps(texels[material], size);
    textures[material] = (Texture){material, size, format, mipmapped, texels[material]};
}

void textures_paint(void)
{
    /* Stone: brown in the cracks, pale on the ridges. */
    for (int i = 0; i < 256; i++)
        palette[i] = (Colour){min(i * 9 / 8, 255), i, i * (190 + i / 4) / 256};

    paint(MATERIAL_ROCK, paint_rock, LARGE, TEXELS_PALETTE);
    paint(MATERIAL_FLOWSTONE, paint_flowstone, SMALL, TEXELS_PALETTE);
    paint(MATERIAL_MASONRY, paint_masonry, LARGE, TEXELS_PALETTE);
    paint(MATERIAL_CRYSTAL, paint_crystal, SMALL, TEXELS_INTENSITY);
    paint(MATERIAL_WATER, paint_water, SMALL, TEXELS_ALPHA);
    paint(MATERIAL_GLOW, paint_glow, SMALL, TEXELS_ALPHA);
}

void textures_load(void)
{
    voodoo_set_palette(palette);
    for (Material material = 0; material < MATERIALS; material++)
        voodoo_load_texture(&textures[material]);
}

const Texture *texture_of(Material material)
{
    return &textures[material];
}
