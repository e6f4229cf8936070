#include <stdlib.h>

#include "app/play/installed.h"
#include "app/program.h"
#include "base/host/folders.h"
#include "base/path.h"

static void it_finds_each_copy_once_and_no_other_game(UNUSED void **state)
{
    setenv("HOME", scratch_path("home").text, true);
    assert_null(installed_games());

    assert_done(
        shell("game() { mkdir -p \"$1/$2\" && touch \"$1/$3\"; }\n"
              "steam=home/.local/share/Steam\n"
              "game $steam/steamapps/common/Other DATA GAME.GOG\n"
              "game 'big\\disk/steamapps/common/Tomb Raider (I)' TOMBRAID GAME.GOG\n"
              "game 'home/GOG Games/Tomb Raider 1' tombraid game.gog\n"
              "mkdir home/.steam && ln -s \"$PWD/$steam\" home/.steam/steam\n"
              "printf '\"1\" {\\r\\n\\t\"path\"\\t\"%%s\"\\r\\n\"cut' \"$PWD\"'/big\\\\disk' "
              ">$steam/steamapps/libraryfolders.vdf"));
    char **games = installed_games();
    assert_non_null(games);
    assert_string_equal(path_name(games[0]), "Tomb Raider (I)");
    assert_non_null(games[1]);
    assert_string_equal(path_name(games[1]), "Tomb Raider 1");
    assert_null(games[2]);
    name_list_free(games);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(it_finds_each_copy_once_and_no_other_game)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
