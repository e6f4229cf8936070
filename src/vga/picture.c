/* From lines to frames: the CRTC's address counters and the two canvases. */
#include "base/alloc.h"
#include "vga/internal.h"

static void begin_frame(Vga *vga)
{
    VgaPicture *picture = &vga->picture;
    const VgaMode *mode = &vga->mode;
    picture->open = true;
    picture->columns = mode->columns;
    picture->lines_per_row = mode->halve_lines ? 2 : 1;
    picture->rows_done = 0;
    picture->address = vga->beam.start_address;
    picture->row_scan = mode->preset_row;
    picture->repeating = picture->split = false;

    VgaCanvas *canvas = &picture->back;
    unsigned width = mode->columns * mode->column_pixels;
    unsigned height = MAX(mode->timing.display_lines / picture->lines_per_row, 1);
    if (canvas->width != width || canvas->height != height) {
        canvas->pixels = alloc_resize(canvas->pixels, sizeof *canvas->pixels * width * height);
        canvas->width = width;
        canvas->height = height;
        vga_picture_touch(vga);
    }
}

static void count_line(VgaPicture *picture, const VgaMode *mode)
{
    picture->repeating = mode->double_scan && !picture->repeating;
    if (picture->repeating)
        return;
    if (picture->row_scan < mode->last_row_scan) {
        picture->row_scan++;
    } else {
        picture->row_scan = 0;
        picture->address += mode->pitch;
    }
}

/* A mode that changes in mid-frame may have more or fewer pixels to a column than the canvas. */
static void draw_fitted_row(Vga *vga, unsigned line, uint32_t *pixels)
{
    unsigned width = vga->picture.back.width;
    unsigned natural_width = vga->picture.columns * vga->mode.column_pixels;
    if (natural_width == width) {
        vga_draw_row(vga, line, pixels);
        return;
    }
    uint32_t natural[VGA_MAX_ROW_PIXELS];
    vga_draw_row(vga, line, natural);
    for (unsigned x = 0; x < width; x++)
        pixels[x] = natural[x * natural_width / width];
}

static uint32_t *next_row(const VgaPicture *picture)
{
    return picture->back.pixels + picture->rows_done * picture->back.width;
}

static void show_line(Vga *vga, unsigned line, bool blank)
{
    VgaPicture *picture = &vga->picture;
    const VgaMode *mode = &vga->mode;
    if (line == 0)
        begin_frame(vga);
    else if (picture->open)
        count_line(picture, mode);
    else
        return;
    if (line == mode->split_line) {
        picture->address = picture->row_scan = 0;
        picture->repeating = false;
        picture->split = true;
    }

    if (line % picture->lines_per_row != 0 || picture->rows_done == picture->back.height)
        return;
    if (picture->stale_frames > 0) {
        if (blank || mode->screen_off)
            memset(next_row(picture), 0, sizeof(uint32_t) * picture->back.width);
        else
            draw_fitted_row(vga, line, next_row(picture));
    }
    picture->rows_done++;
}

void vga_picture_show_line(Vga *vga, unsigned line)
{
    show_line(vga, line, vga->beam.blank);
}

void vga_picture_finish(Vga *vga)
{
    VgaPicture *picture = &vga->picture;
    if (!picture->open)
        return;
    picture->open = false;
    VgaCanvas done = picture->back;
    memset(next_row(picture), 0,
           sizeof(uint32_t) * done.width * (done.height - picture->rows_done));
    picture->back = picture->front;
    picture->front = done;
    if (picture->stale_frames > 0)
        picture->stale_frames--;
}

static void show_lines(Vga *vga, unsigned count)
{
    for (unsigned line = 0; line < count; line++)
        show_line(vga, line, line > vga->mode.timing.blank_start);
}

void vga_picture_rebuild(Vga *vga)
{
    unsigned display_lines = vga->mode.timing.display_lines;
    vga_picture_recolour(vga);
    show_lines(vga, display_lines);
    vga_picture_finish(vga);
    if (vga->beam.line < display_lines)
        show_lines(vga, vga->beam.line + vga->beam.line_shown);
    vga_picture_touch(vga);
}

Frame vga_frame(const Vga *vga)
{
    const VgaCanvas *front = &vga->picture.front;
    return (Frame){.width = front->width, .height = front->height, .pixels = front->pixels};
}
