/* FreeDOS's packages, from its repository. They stay in memory until all have arrived. */
#include <stdlib.h>

#include "app/mkdisk/dos.h"

#define REPOSITORY "https://www.ibiblio.org/pub/micro/pc-stuff/freedos/files/repositories/1.3"

enum { MAX_PACKAGE_BYTES = 32 << 20 };

typedef struct Progress {
    Prompter *prompter;
    Part part;
} Progress;

static const char *variable(const char *name, const char *otherwise)
{
    const char *value = getenv(name);
    return value && *value ? value : otherwise;
}

static const char *repository(void)
{
    return variable("Z486XL_DOS_URL", REPOSITORY);
}

/* Each package counts for an equal share, since its size is unknown until its turn. */
static bool report_progress(void *user, uint64_t done, uint64_t total, Error *error)
{
    enum { SHARE = 100 };
    const Progress *progress = user;
    return prompter_progress(progress->prompter, "Downloading FreeDOS",
                             progress->part * SHARE + (total ? done * SHARE / total : 0),
                             PARTS * SHARE, error);
}

static bool download_part(DosSearch *search, Part part, Prompter *prompter, Error *error)
{
    const PartInfo *info = &dos_parts[part];
    char *url = alloc_printf("%s/%s/%s.zip", repository(), info->group, info->package);
    Download download = {url, variable("Z486XL_DOS_CA", NULL), MAX_PACKAGE_BYTES,
                         &(Progress){prompter, part}, report_progress};
    Node *zip = node_create("package.zip", url, false);
    Bytes body = {0};
    bool ok = https_get(&download, &body, error);
    zip->data = body.data;
    zip->size = body.size;
    ok = ok && dos_search_file(search, zip, error) &&
         (search->parts[part] || error_set(error, "%s: holds no sound %s", url, info->names[0]));
    node_free(zip);
    free(url);
    return ok;
}

static bool ask(Prompter *prompter, Error *error)
{
    static const Answer answers[] = {{.label = {"Yes, download it"}}, {.label = {"No"}}};
    char *text = alloc_printf("A DOS game needs DOS. z486xl can download FreeDOS, which is free "
                              "software, and keep it for all of your games. It comes from\n\n%s",
                              repository());
    Question question = {"Download FreeDOS?", text, answers, .count = COUNT_OF(answers)};
    int answer = prompter_ask(prompter, &question, error);
    free(text);
    return answer == 0 || (answer != NO_ANSWER && error_set(error, "you declined"));
}

/* Returns false. */
static bool explain_by_hand(const bool lacked[PARTS], const char *store, Error *error)
{
    Phrase list = {""};
    for (Part part = 0; part < PARTS; part++)
        if (lacked[part])
            phrase_add(&list, "%s%s/%s.zip", *list.text ? ", " : "", dos_parts[part].group,
                       dos_parts[part].package);
    return error_set(
        error,
        "FreeDOS was not downloaded. To do it by hand, fetch %s from %s, and name their "
        "folder with --dos%s%s. The cause: %s",
        list.text, repository(), store ? ", or put them in " : "", store ? store : "",
        error->message);
}

bool dos_download(DosSearch *search, bool allowed, Prompter *prompter, const char *store,
                  Error *error)
{
    bool lacked[PARTS], ok = allowed;
    for (Part part = 0; part < PARTS; part++)
        lacked[part] = dos_search_lacks(search, part);
    if (!allowed && !https_is_available()) {
        error_set(error, "built without libcurl");
    } else if (!allowed && !prompter_can_ask(prompter)) {
        dos_search_report(search, error);
        return error_set(error, "%s; --download-dos downloads them", error->message);
    } else if (!allowed) {
        ok = ask(prompter, error);
    }
    /* A part that this disk can do without is still fetched, so that nobody is asked again. */
    for (Part part = 0; ok && part < PARTS; part++)
        if (!search->parts[part])
            ok = download_part(search, part, prompter, error) ||
                 (!lacked[part] && !prompter->cancelled);
    prompter_end_progress(prompter);
    return ok || (!prompter->cancelled && explain_by_hand(lacked, store, error));
}
