/*
 * GLIDE2X.OVL, the driver that 3dfx programs load. Folders made for DOSBox hold a stub of that
 * name, which hands each call to DOSBox and never touches a Voodoo.
 */
#include "app/mkdisk/mkdisk.h"

#define OVERLAY "GLIDE2X.OVL"
#define WHAT_TO_GET                                                                                \
    "get 3dfx's own, of over 300 KB, from a Voodoo Graphics driver disk or another DOS game"

void glide_check(const Node *node, Log *log)
{
    for (size_t i = 0; i < node->count; i++)
        glide_check(node->children[i], log);
    if (node->is_folder || !node_matches(node, OVERLAY))
        return;
    GlideOverlay overlay = glide_identify(node);
    log_line(log, "%s: %s%s", node->origin, overlay.description.text,
             overlay.fit == GLIDE_UNUSABLE ? "; " WHAT_TO_GET : "");
}

typedef struct Choice {
    const Node *file;
    GlideOverlay overlay;
} Choice;

static void choose(const Node *node, Choice *best, Log *log)
{
    for (size_t i = 0; i < node->count; i++)
        choose(node->children[i], best, log);
    if (node->is_folder || !node_matches(node, "glide2x*.ovl"))
        return;
    GlideOverlay overlay = glide_identify(node);
    if (overlay.fit == GLIDE_UNUSABLE)
        log_line(log, "%s: %s, so it is left out", node->origin, overlay.description.text);
    else if (overlay.fit > best->overlay.fit)
        *best = (Choice){node, overlay};
}

static void install(Build *build, const Choice *choice, Node *game)
{
    Node *file = choice->file ? node_from_host(choice->file->origin, 0) : NULL;
    for (size_t i = game->count; i--;)
        if (node_matches(game->children[i], OVERLAY))
            node_free(node_detach(game, game->children[i]));
    if (!file) {
        log_alert(&build->log,
                  "the 3dfx build needs " OVERLAY ": " WHAT_TO_GET
                  ", and put it in the game's folder, or give it to mkdisk with --glide FILE");
        return;
    }
    log_line(&build->log, "%s: installed as " OVERLAY "; it %s", file->origin,
             choice->overlay.description.text);
    node_rename(file, OVERLAY);
    node_append(game, file);
}

/* An overlay beside the program is one that its owner chose, so it wins a tie. */
bool glide_install(Build *build, const Node *shop, Node *game, Error *error)
{
    Choice choice = {0};
    Node *given = *build->options->glide ? node_from_host(build->options->glide, 1) : NULL;
    bool ok = true;
    if (given) {
        choice = (Choice){given, glide_identify(given)};
        ok = (!given->is_folder || error_set(error, "%s: is a folder", given->origin)) &&
             node_check(given, error) &&
             (choice.overlay.fit != GLIDE_UNUSABLE ||
              error_set(error, "%s: %s; " WHAT_TO_GET, given->origin,
                        choice.overlay.description.text));
    } else {
        choose(game, &choice, &build->log);
        choose(shop, &choice, &build->log);
    }
    if (ok)
        install(build, &choice, game);
    node_free(given);
    return ok;
}
