#include "debug/web/server.h"

bool web_is_built_in(void)
{
    return false;
}

bool web_serve(UNUSED const WebOptions *options, UNUSED Session *session, Error *error)
{
    return error_set(error, "--web: this z486xl was built without libmicrohttpd");
}
