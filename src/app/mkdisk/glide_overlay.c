/*
 * Tells Glide overlays apart by strings in them. 3dfx built one for each card, all under one name.
 * The strings are from Glide's source (sezero/glide at ee38094): GLIDE_DRIVER_NAME in fxglide.h,
 * glideIdent in diglide.c, and the environment variables that each card's start-up code reads.
 */
#include <ctype.h>
#include <stdlib.h>

#include "app/mkdisk/mkdisk.h"

enum { LEAST_DRIVER_BYTES = 100000, MAX_VERSION_BYTES = 16 };

static const char *find(Bytes bytes, size_t from, const char *text)
{
    return bytes.data ? memmem(bytes.data + from, bytes.size - from, text, strlen(text)) : NULL;
}

static bool has(Bytes bytes, const char *text)
{
    return find(bytes, 0, text);
}

/* NULL if the strings name no card, or contradict each other. */
static const char *card_of(Bytes bytes)
{
    /* The Voodoo 2's start-up code kept the Voodoo Graphics' function names. */
    bool sst1_start_up = has(bytes, "sst1InitMapBoard");
    if (has(bytes, "Banshee") || (has(bytes, "SSTH3_") && !sst1_start_up))
        return "Banshee or Voodoo 3";
    if (has(bytes, "SSTV2_") || has(bytes, "Voodoo^2"))
        return "Voodoo 2";
    bool graphics = has(bytes, GLIDE_OUR_CARD), rush = has(bytes, "Voodoo Rush");
    if (!graphics && !rush) {
        /* Version 2.3 names no card, and has the Rush's file names but not its variables. */
        graphics = sst1_start_up;
        rush = has(bytes, "SST96_");
    }
    return graphics == rush ? NULL : rush ? "Voodoo Rush" : GLIDE_OUR_CARD;
}

/* Such as "Glide 2.46". Other parts of the driver begin their own marks in the same way. */
static Phrase version_of(Bytes bytes)
{
    static const char mark[] = "@#%";
    for (const char *at = find(bytes, 0, mark); at;
         at = find(bytes, (size_t)(at - (const char *)bytes.data), mark)) {
        at += strlen(mark);
        if (isdigit((unsigned char)at[0]) && at[1] == '.')
            return phrase("Glide %.*s", (int)MIN(strspn(at, "0123456789."), MAX_VERSION_BYTES), at);
    }
    return phrase("Glide");
}

GlideOverlay glide_identify(const Node *file)
{
    Bytes bytes = {0};
    Error unused;
    if (!file->is_folder)
        node_load(file, MAX_PROGRAM_BYTES, &bytes, &unused);
    const char *card = card_of(bytes);
    Phrase version = version_of(bytes);
    GlideOverlay overlay = {GLIDE_UNUSABLE, {"is too small to drive a Voodoo"}};
    if (has(bytes, "glidedll:") || has(bytes, "Unsupported GLIDE call!"))
        overlay.description = phrase("works only inside DOSBox");
    else if (card && strcmp(card, GLIDE_OUR_CARD) != 0)
        overlay.description = phrase("is %s for the %s, and cannot drive this machine's %s",
                                     version.text, card, GLIDE_OUR_CARD);
    else if (card)
        overlay = (GlideOverlay){GLIDE_RIGHT, phrase("is %s for the %s", version.text, card)};
    else if (has(bytes, "fxPCI for DOS"))
        overlay = (GlideOverlay){GLIDE_UNCERTAIN,
                                 phrase("is %s, but does not say for which card", version.text)};
    else if (file->size >= LEAST_DRIVER_BYTES)
        overlay = (GlideOverlay){GLIDE_UNCERTAIN, {"is not known to be 3dfx's"}};
    free(bytes.data);
    return overlay;
}
