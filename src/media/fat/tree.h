/* Files and folders on their way onto a FAT volume, or as they were found on one. */
#pragma once

#include <time.h>

#include "base/file.h"

enum { TREE_MAX_DEPTH = 32, TREE_MAX_NODES = 200000 };

typedef struct Node {
    char *name;    /* UTF-8 */
    char *origin;  /* a path on the host; otherwise it only serves messages */
    char *problem; /* why it cannot be read, or NULL */
    bool is_folder;
    uint64_t size;
    time_t modified;
    uint8_t *data; /* if the contents are in memory */

    /* On a volume. */
    char *alias;            /* the name that DOS sees */
    uint32_t cluster, slot; /* where it starts, and its entry's place in its directory */

    struct Node **children;
    size_t count;
    void *by_name, *by_alias; /* tsearch() trees of the children */
} Node;

Node *node_create(const char *name, const char *origin, bool is_folder);
/* Copies the contents. */
Node *node_from_memory(const char *name, const void *data, size_t size);
/* Takes NULL too. */
void node_free(Node *node);

/*
 * Looks `depth` folders deep, following links, and sorts by name. What cannot be read gets a
 * `problem`, so that it is an error only if it is wanted.
 */
Node *node_from_host(const char *path, unsigned depth);

/* Only for a node that is in no folder. */
void node_rename(Node *node, const char *name);
/* A node keeps its first problem. */
void node_set_problem(Node *node, const char *problem);
/* False if the node or anything in it has a problem. */
bool node_check(const Node *node, Error *error);

/* Of a file on the host or in memory. A zero byte follows the data. */
bool node_load(const Node *file, size_t limit, Bytes *bytes, Error *error);

/* By name or alias, in any letter case. NULL if there is none. */
Node *node_find(const Node *folder, const char *name);
/* A shell pattern, in any letter case. */
bool node_matches(const Node *node, const char *pattern);

/* The folder takes the child over. Returns the child. */
Node *node_append(Node *folder, Node *child);
/* The caller takes the child over. Returns the child. */
Node *node_detach(Node *folder, Node *child);
/* Empties the folder without freeing its children, which the caller has taken over. */
void node_release_children(Node *folder);
/* Takes the host's file at this path out of the folder, at any depth. */
void node_leave_out(Node *folder, const char *path);

/*
 * As node_append(), but folders of one name are joined. Of two files of one name the first stays;
 * that is a problem unless the second is `optional`.
 */
void node_merge(Node *folder, Node *child, bool optional);
