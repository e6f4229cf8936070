#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/host/socket.h"
#include "base/prose.h"

/* An address as the kernel's tables of sockets print it. */
static Phrase table_address(const char *prefix, const struct sockaddr_in *address)
{
    return phrase("%s%08X:%04X", prefix, address->sin_addr.s_addr, ntohs(address->sin_port));
}

/* A socket that its process has closed stays in the table for a while, as root's with no inode. */
static bool table_has_users_socket(const char *table, const char *prefix,
                                   const struct sockaddr_in *local,
                                   const struct sockaddr_in *remote)
{
    Phrase ends =
        phrase(": %s %s ", table_address(prefix, local).text, table_address(prefix, remote).text);
    FILE *file = fopen(table, "re");
    bool found = false;
    for (char row[512], user[16], inode[32]; file && !found && fgets(row, sizeof row, file);)
        found = strstr(row, ends.text) &&
                sscanf(row, "%*s %*s %*s %*s %*s %*s %*s %15s %*s %31s", user, inode) == 2 &&
                strtoul(user, NULL, 10) == geteuid() && strcmp(inode, "0") != 0;
    if (file)
        fclose(file);
    return found;
}

/* TCP carries no credentials, but both ends are on this host, and the kernel lists their owners. */
bool host_socket_peer_is_user(HostSocket socket)
{
    static const char ipv4_in_ipv6[] = "0000000000000000FFFF0000";
    struct sockaddr_in own = {0}, peer = {0};
    return getsockname((int)socket, (struct sockaddr *)&own, &(socklen_t){sizeof own}) == 0 &&
           getpeername((int)socket, (struct sockaddr *)&peer, &(socklen_t){sizeof peer}) == 0 &&
           (table_has_users_socket("/proc/net/tcp", "", &peer, &own) ||
            table_has_users_socket("/proc/net/tcp6", ipv4_in_ipv6, &peer, &own));
}
