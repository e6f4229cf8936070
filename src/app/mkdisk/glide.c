/*
 * GLIDE2X.OVL, the driver that 3dfx programs load. Folders made for DOSBox hold a stub of that
 * name, which hands each call to DOSBox and never touches a Voodoo.
 */
#include "app/mkdisk/mkdisk.h"

#define OVERLAY "GLIDE2X.OVL"
#define WHAT_TO_GET                                                                                \
    "get 3dfx's own, of over 300 KB, from a Voodoo Graphics driver disk or another DOS game"

typedef enum { OVERLAY_USELESS, OVERLAY_STUB, OVERLAY_PLAUSIBLE, OVERLAY_REAL } OverlayKind;

static OverlayKind kind_of(const Node *file)
{
    enum { LEAST_DRIVER_BYTES = 100000 };
    if (file_mentions(file, MAX_PROGRAM_BYTES, "sst1InitMapBoard") ||
        file_mentions(file, MAX_PROGRAM_BYTES, "fxPCI for DOS"))
        return OVERLAY_REAL;
    if (file_mentions(file, MAX_PROGRAM_BYTES, "glidedll:") ||
        file_mentions(file, MAX_PROGRAM_BYTES, "Unsupported GLIDE call!"))
        return OVERLAY_STUB;
    return file->size >= LEAST_DRIVER_BYTES ? OVERLAY_PLAUSIBLE : OVERLAY_USELESS;
}

static const char *fault_of(OverlayKind kind)
{
    return kind == OVERLAY_STUB ? "works only inside DOSBox" : "is too small to drive a Voodoo";
}

void glide_check(const Node *node, Log *log)
{
    for (size_t i = 0; i < node->count; i++)
        glide_check(node->children[i], log);
    OverlayKind kind = node_matches(node, OVERLAY) ? kind_of(node) : OVERLAY_REAL;
    if (kind < OVERLAY_PLAUSIBLE)
        log_line(log, "%s: %s; " WHAT_TO_GET, node->origin, fault_of(kind));
}

typedef struct Choice {
    const Node *file;
    OverlayKind kind;
} Choice;

static void choose(const Node *node, Choice *best, Log *log)
{
    for (size_t i = 0; i < node->count; i++)
        choose(node->children[i], best, log);
    if (node->is_folder || !node_matches(node, "glide2x*.ovl"))
        return;
    OverlayKind kind = kind_of(node);
    if (kind < OVERLAY_PLAUSIBLE)
        log_line(log, "%s: %s, so it is left out", node->origin, fault_of(kind));
    else if (kind > best->kind)
        *best = (Choice){node, kind};
}

static void install(Build *build, Choice choice, Node *game)
{
    Node *overlay = choice.file ? node_from_host(choice.file->origin, 0) : NULL;
    for (size_t i = game->count; i--;)
        if (node_matches(game->children[i], OVERLAY))
            node_free(node_detach(game, game->children[i]));
    if (!overlay) {
        log_line(&build->log, "the 3dfx build needs " OVERLAY ": " WHAT_TO_GET
                              ", and give it with --glide FILE");
        return;
    }
    log_line(&build->log, "%s: installed as " OVERLAY "%s", overlay->origin,
             choice.kind == OVERLAY_REAL ? "" : ", though it is not known to be 3dfx's");
    node_rename(node_append(game, overlay), OVERLAY);
}

/* An overlay beside the program is one that its owner chose, so it wins a tie. */
bool glide_install(Build *build, const Node *shop, Node *game, Error *error)
{
    Choice choice = {0};
    Node *given = *build->options->glide ? node_from_host(build->options->glide, 1) : NULL;
    bool ok = true;
    if (given) {
        choice = (Choice){given, kind_of(given)};
        ok = (!given->is_folder || error_set(error, "%s: is a folder", given->origin)) &&
             node_check(given, error) &&
             (choice.kind >= OVERLAY_PLAUSIBLE ||
              error_set(error, "%s: %s; " WHAT_TO_GET, given->origin, fault_of(choice.kind)));
    } else {
        choose(game, &choice, &build->log);
        choose(shop, &choice, &build->log);
    }
    if (ok)
        install(build, choice, game);
    node_free(given);
    return ok;
}
