/* A panel of text to lay over the picture, in small capitals. */
#pragma once

#include <stdint.h>

enum { OVERLAY_WIDTH = 304, OVERLAY_HEIGHT = 200 };

typedef struct Overlay {
    int width, height; /* of the part that the text fills, from the top left; 0 without text */
    uint32_t pixels[OVERLAY_WIDTH * OVERLAY_HEIGHT]; /* 0xAARRGGBB */
} Overlay;

void overlay_draw(Overlay *overlay, const char *text);
