/* Copies of Tomb Raider that Steam or GOG has installed. */
#pragma once

/* Their full paths, each once, or NULL if there is none. name_list_free() it. */
char **installed_games(void);
