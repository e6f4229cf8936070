/* Finds the pictures and logs that a trace is compared with. */
#include <stdlib.h>
#include <strings.h>

#include "app/regress/regress.h"
#include "base/alloc.h"
#include "base/host/folders.h"
#include "base/path.h"
#include "trace/input.h"

typedef struct ReferenceSearch {
    const RegressRun *run;
    const RegressCase *test;
    /* SpinalVoodoo's test writes NAME_ref.png for 86Box and NAME_sim.png for its RTL, in sRGB. */
    const char *srgb_ending;
    bool takes_all; /* every picture of a simulator counts, not only the first found */
    bool is_named;  /* the folder being searched was named by an option */
    References found;
} ReferenceSearch;

static char *find_named(const RegressCase *test, const char *folder, const char *ending)
{
    char *name = alloc_printf("%s%s", test->name, ending);
    char *path = trace_input_find(folder, name);
    free(name);
    return path;
}

static char *find_beside_golden(const RegressCase *test, const char *subfolder, const char *ending)
{
    char *home = path_folder(table_path(test->golden));
    char *folder = path_join(home, subfolder);
    char *path = find_named(test, folder, ending);
    free(folder);
    free(home);
    return path;
}

static void add_picture(ReferencePictures *pictures, ReferencePicture picture)
{
    pictures->list = alloc_resize(pictures->list, (pictures->count + 1) * sizeof picture);
    pictures->list[pictures->count++] = picture;
}

static void add_last(ReferenceSearch *search, char *path, BitmapEncoding encoding)
{
    if (path && (search->takes_all || !search->found.last.count))
        add_picture(&search->found.last, (ReferencePicture){path, encoding, 0, search->is_named});
    else
        free(path);
}

/* The last picture of a trace called "a_2" is not the second frame of "a". */
static bool is_a_traces_name(const ReferenceSearch *search, const char *file, size_t length)
{
    const RegressRun *run = search->run;
    char *name = alloc_printf("%.*s", (int)length, file), *trace = alloc_printf("%s.bin", name);
    bool found = false;
    for (size_t i = 0; i < run->count && !found; i++)
        found = strcasecmp(run->cases[i].name, name) == 0;
    char *folder = path_folder(search->test->path);
    bool folder_form = regress_is_folder_form(search->test->path);
    char *home = folder_form ? alloc_printf("%s/../%s", folder, name) : alloc_string(folder);
    char *sibling = found ? NULL : trace_input_find(home, folder_form ? "trace.bin" : trace);
    found |= sibling != NULL;
    free(sibling);
    free(home);
    free(folder);
    free(trace);
    free(name);
    return found;
}

/* Takes the file if it is NAME_0001.png or the like. */
static void add_if_frame(ReferenceSearch *search, const char *folder, const char *file)
{
    const char *stem = search->test->name;
    size_t start = strlen(stem) + 1;
    if (strncasecmp(file, stem, start - 1) != 0 || file[start - 1] != '_')
        return;
    size_t end = start + strspn(file + start, "0123456789");
    size_t length = path_stem_length(file, strlen(file), ".gz");
    bool is_srgb = path_stem_length(file, length, search->srgb_ending) == end;
    bool is_picture = is_srgb || path_stem_length(file, length, ".png") == end ||
                      path_stem_length(file, length, ".bmp") == end;
    if (end == start || end == length || !is_picture || is_a_traces_name(search, file, end))
        return;
    char *path = path_join(folder, file);
    if (file_is_special(path)) {
        free(path);
        return;
    }
    add_picture(&search->found.frames,
                (ReferencePicture){path, is_srgb ? ENCODING_SRGB : ENCODING_PLAIN,
                                   strtoull(file + start, NULL, 10), search->is_named});
}

/* A frame.bmp counts only in a folder that is the trace's own. */
static void search_folder(ReferenceSearch *search, const char *folder, bool is_own)
{
    const RegressCase *test = search->test;
    add_last(search, find_named(test, folder, search->srgb_ending), ENCODING_SRGB);
    add_last(search, find_named(test, folder, ".png"), ENCODING_PLAIN);
    add_last(search, find_named(test, folder, ".bmp"), ENCODING_PLAIN);
    add_last(search, is_own ? trace_input_find(folder, "frame.bmp") : NULL, ENCODING_PLAIN);
    if (search->takes_all && !search->found.log)
        search->found.log = find_named(test, folder, ".tsv");

    if (search->takes_all && !search->found.stage_log)
        search->found.stage_log = find_named(test, folder, ".jsonl");
    if (search->takes_all && !search->found.stage_log && is_own)
        search->found.stage_log = trace_input_find(folder, "ref_trace.jsonl");

    char **listing = search->takes_all || !search->found.frames.count ? folder_list(folder) : NULL;
    for (char **entry = listing; entry && *entry; entry++)
        add_if_frame(search, folder, *entry);
    name_list_free(listing);
}

static int by_frame(const void *one, const void *other)
{
    const ReferencePicture *a = one, *b = other;
    return a->frame != b->frame ? (a->frame > b->frame ? 1 : -1) : strcmp(a->path, b->path);
}

static const char *named_folder(const RegressOptions *options)
{
    return *options->actual ? options->actual : options->references;
}

References regress_find_references(const RegressRun *run, const RegressCase *test)
{
    bool actual = *run->options->actual;
    const char *named = named_folder(run->options);
    ReferenceSearch search = {run, test, actual ? "_sim.png" : "_ref.png", actual,
                              .is_named = true};
    References *found = &search.found;
    if (*named) {
        char *own = path_join(named, test->name);
        search_folder(&search, named, false);
        search_folder(&search, own, true);
        free(own);
    }
    if (!actual) {
        char *home = path_folder(test->path);
        search.is_named = false;
        search_folder(&search, home, regress_is_folder_form(test->path));
        free(home);
    }
    if (found->frames.count)
        qsort(found->frames.list, found->frames.count, sizeof(ReferencePicture), by_frame);
    if (test->golden) {
        found->golden_frame = find_beside_golden(test, "frames", ".png");
        found->golden_log = find_beside_golden(test, "events", ".tsv");
    }
    return *found;
}

static void free_pictures(ReferencePictures *pictures)
{
    for (size_t i = 0; i < pictures->count; i++)
        free(pictures->list[i].path);
    free(pictures->list);
}

void regress_free_references(References *references)
{
    free_pictures(&references->last);
    free_pictures(&references->frames);
    free(references->log);
    free(references->stage_log);
    free(references->golden_frame);
    free(references->golden_log);
}

bool regress_check_named_folder(const RegressRun *run, Error *error)
{
    const RegressOptions *options = run->options;
    bool any = !*named_folder(options);
    for (size_t i = 0; i < run->count && !any; i++) {
        if (run->cases[i].is_gone)
            continue;
        References found = regress_find_references(run, &run->cases[i]);
        any = (found.log && !options->pixels_only) || found.stage_log ||
              (found.last.count && found.last.list->is_in_named_folder) ||
              (found.frames.count && found.frames.list->is_in_named_folder);
        regress_free_references(&found);
    }
    return any ||
           error_set(error, "%s: holds no frame%s for any of the traces", named_folder(options),
                     *options->actual && !options->pixels_only ? " or log" : "");
}
