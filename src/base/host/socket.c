#include "base/host/socket.h"

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/prose.h"

HostSocket host_socket_listen(uint16_t port, Error *error)
{
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (listener >= 0 &&
        setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
        bind(listener, (struct sockaddr *)&address, sizeof address) == 0 &&
        listen(listener, SOMAXCONN) == 0)
        return listener;
    error_from_errno(error, phrase("port %u", port).text);
    if (listener >= 0)
        close(listener);
    return HOST_NO_SOCKET;
}

uint16_t host_socket_port(HostSocket socket)
{
    struct sockaddr_in address = {0};
    getsockname((int)socket, (struct sockaddr *)&address, &(socklen_t){sizeof address});
    return ntohs(address.sin_port);
}

HostSocket host_socket_accept(HostSocket listener)
{
    int socket = accept4((int)listener, NULL, NULL, SOCK_CLOEXEC);
    if (socket < 0)
        return HOST_NO_SOCKET;
    setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    return socket;
}

void host_socket_close(HostSocket socket)
{
    close((int)socket);
}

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

bool host_socket_ready(HostSocket socket, unsigned wait_ms)
{
    return poll(&(struct pollfd){.fd = (int)socket, .events = POLLIN}, 1, (int)wait_ms) > 0;
}

static int receive_byte(HostSocket socket, int flags)
{
    uint8_t byte;
    return recv((int)socket, &byte, 1, flags) == 1 ? byte : EOF;
}

int host_socket_byte(HostSocket socket)
{
    return receive_byte(socket, 0);
}

int host_socket_peek(HostSocket socket)
{
    return receive_byte(socket, MSG_PEEK);
}

void host_socket_send(HostSocket socket, const void *data, size_t size)
{
    const char *bytes = data;
    for (ssize_t sent; size; bytes += sent, size -= (size_t)sent)
        if ((sent = send((int)socket, bytes, size, MSG_NOSIGNAL)) < 0)
            return;
}
