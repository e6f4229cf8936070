#include "base/host/socket.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/prose.h"

/* Keeps the socket from the programs that this one starts. */
static int keep_private(int socket)
{
    if (socket >= 0)
        fcntl(socket, F_SETFD, FD_CLOEXEC);
    return socket;
}

HostSocket host_socket_listen(uint16_t port, Error *error)
{
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int listener = keep_private(socket(AF_INET, SOCK_STREAM, 0));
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
    int socket = keep_private(accept((int)listener, NULL, NULL));
    if (socket < 0)
        return HOST_NO_SOCKET;
    setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    return socket;
}

void host_socket_close(HostSocket socket)
{
    close((int)socket);
}

bool host_socket_ready(HostSocket socket, unsigned wait_ms)
{
    return poll(&(struct pollfd){.fd = (int)socket, .events = POLLIN}, 1, (int)wait_ms) > 0;
}

size_t host_socket_receive(HostSocket socket, void *data, size_t room)
{
    ssize_t got = recv((int)socket, data, room, 0);
    return got > 0 ? (size_t)got : 0;
}

void host_socket_send(HostSocket socket, const void *data, size_t size)
{
    const char *bytes = data;
    for (ssize_t sent; size; bytes += sent, size -= (size_t)sent)
        if ((sent = send((int)socket, bytes, size, MSG_NOSIGNAL)) < 0)
            return;
}
