/* What the parts of `z486xl mkdisk` share, with each other and with `z486xl play`. */
#pragma once

#include "app/command.h"
#include "app/prompter.h"
#include "base/alloc.h"
#include "base/prose.h"
#include "media/fat/fat.h"

enum {
    MAX_MEGABYTES = 65536,
    MAX_DOS_SOURCES = 32,
    MAX_RUN_BYTES = 2048,
    MAX_PROGRAM_BYTES = 16 << 20
};

typedef enum {
    PART_KERNEL,
    PART_SHELL,
    PART_XMS,
    PART_EMS,
    PART_CD,
    PART_MSCDEX,
    PART_MOUSE,
    PARTS
} Part;

typedef enum { FAT_AUTO, FAT_16, FAT_32 } FatChoice;

typedef struct MkdiskOptions {
    OptionPath dos[MAX_DOS_SOURCES];
    unsigned dos_count;
    bool without[PARTS], with_ems, download_dos;
    char run[MAX_RUN_BYTES]; /* lines for AUTOEXEC.BAT */
    uint32_t size;
    FatChoice fat;
    OptionPath cd, glide, to, extract;
    bool plain, add, list, force;
} MkdiskOptions;

/* A disk in the making. */
typedef struct Build {
    const MkdiskOptions *options;
    Node *root;
    Log log; /* held back until the disk is written */
    OptionPath cd;
    bool has_game;
    unsigned sound_irq;
} Build;

enum { BOARD_SOUND_IRQ = 5 };

/* command.c: options that `play` has too. */
#define DOS_OPTION_HELP      "A zip, folder or image with FreeDOS's files; it is remembered"
#define DOWNLOAD_OPTION_HELP "Download what is missing of FreeDOS, without asking"
bool mkdisk_add_dos_source(void *mkdisk_options, const char *text, Error *error);
bool mkdisk_add_command(void *mkdisk_options, const char *text, Error *error);

/* create.c */
Build mkdisk_begin(const MkdiskOptions *options, const char *path, Log log);
/* An upper bound on the room that these files take. */
uint64_t mkdisk_megabytes_for(const Node *root);
/* A disk with our boot sectors and no files. */
bool mkdisk_create_empty(const char *path, uint32_t megabytes, FatChoice fat, Error *error);
/* The machine that suits Tomb Raider and other Glide games. */
bool mkdisk_set_for_glide(Config *config, Error *error);
bool mkdisk_create(Invocation *invocation, Error *error);

/* transfer.c: these work on a disk that exists. The first operand is the disk. */
bool mkdisk_add(Invocation *invocation, Error *error);
bool mkdisk_list(const Invocation *invocation, Error *error);
bool mkdisk_extract(const Invocation *invocation, Error *error);
/* Copies nodes of the volume, under `root`, into a folder that exists. It replaces files there. */
bool mkdisk_copy_out(Image *image, const FatVolume *volume, const Node *root, const char *folder,
                     Error *error);
/* Says how DOS spells the long-named folders of `added`, down to `depth`, on the finished disk. */
void print_aliases(const char *path, char letter, const Node *added, unsigned depth);
/* Takes `given` over. As with cp, FOLDER/. stands for what is in the folder. */
void place_operand(Node *folder, Node *given);

/* dos_store.c: a node for each part that is not left out, which the caller takes over. */
typedef struct DosRequest {
    const MkdiskOptions *options;
    const char *disk;
    Prompter *prompter;
    /* The disk keeps its own DOS, the store fills gaps in --dos, and drivers may be missing. */
    bool for_play;
} DosRequest;
bool dos_obtain(const DosRequest *request, Node *parts[PARTS], Log *log, Error *error);

/* startup.c: takes the parts over, and adds them with CONFIG.SYS and AUTOEXEC.BAT. */
void startup_install(Build *build, Node *parts[PARTS]);
/* Lines end in CR LF. */
Node *dos_text_file(const char *name, const char *text);

/*
 * zip.c: the files of a zip or an ISO image that are `wanted`, in memory. The name of each is its
 * last part. Their sizes are added to `unpacked_bytes`, even on failure.
 */
enum { MAX_UNPACKED_BYTES = 128 << 20 };
typedef bool ZipFilter(const char *name);
Node *zip_read(const Node *file, ZipFilter *wanted, uint64_t *unpacked_bytes, Error *error);

/* tomb_raider.c */
bool is_gog_installer(const Node *file);
bool refuse_installer(const Node *given, Error *error);
typedef struct Place {
    Node *game; /* NULL if it is not there */
    Node *shop; /* the folder that holds it, if that was given too */
} Place;
Place tomb_raider_find(Node *given);
/* Moves the game's files out of their place. */
bool tomb_raider_import(Build *build, Place place, Error *error);

/* glide_overlay.c */
#define GLIDE_OUR_CARD "Voodoo Graphics"
typedef enum { GLIDE_UNUSABLE, GLIDE_UNCERTAIN, GLIDE_RIGHT } GlideFit;
typedef struct GlideOverlay {
    GlideFit fit;
    Phrase description; /* such as "is Glide 2.3 for the Voodoo Graphics" */
} GlideOverlay;
GlideOverlay glide_identify(const Node *file);

/* glide.c: `shop` is searched for the best overlay, which goes into `game`. */
bool glide_install(Build *build, const Node *shop, Node *game, Error *error);
/* Says what each GLIDE2X.OVL in the folder is. */
void glide_check(const Node *node, Log *log);

/* hmi.c: brings the game's HMISET.CFG and the sound card into agreement. */
bool hmi_agree(Build *build, Node *game, Error *error);

/* text.c */
/* False too if the file cannot be read or is larger than `limit`. Letter case is ignored. */
bool file_mentions(const Node *file, size_t limit, const char *text);
