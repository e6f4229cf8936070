/* TCP on the loopback address, for this user's own tools. */
#pragma once

#include "base/error.h"

typedef intptr_t HostSocket;
enum { HOST_NO_SOCKET = -1 };

/* Port 0 takes any that is free. */
HostSocket host_socket_listen(uint16_t port, Error *error);
uint16_t host_socket_port(HostSocket socket);
HostSocket host_socket_accept(HostSocket listener);
void host_socket_close(HostSocket socket);

/* Whether the other end of an accepted connection belongs to the user who runs this process. */
bool host_socket_peer_is_user(HostSocket socket);

/* Whether a read or an accept would return at once. Waits that long for it. */
bool host_socket_ready(HostSocket socket, unsigned wait_ms);

/* Waits for at least a byte. Returns how many, or 0 once the other end has gone. */
size_t host_socket_receive(HostSocket socket, void *data, size_t room);

/* A failure shows at the next read. */
void host_socket_send(HostSocket socket, const void *data, size_t size);
