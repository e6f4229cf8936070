#include "base/host/socket.h"

#include <winsock2.h>

#include <iphlpapi.h> /* needs winsock2.h */

#include "base/alloc.h"

HostSocket host_socket_listen(uint16_t port, Error *error)
{
    WSAStartup(MAKEWORD(2, 2), &(WSADATA){0});
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    SOCKET listener = WSASocketW(AF_INET, SOCK_STREAM, 0, NULL, 0,
                                 WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT);
    /* Here SO_REUSEADDR would let another program take the port over. */
    if (listener != INVALID_SOCKET &&
        setsockopt(listener, SOL_SOCKET, SO_EXCLUSIVEADDRUSE, (char *)&(int){1}, sizeof(int)) ==
            0 &&
        bind(listener, (struct sockaddr *)&address, sizeof address) == 0 &&
        listen(listener, SOMAXCONN) == 0)
        return (HostSocket)listener;
    int cause = WSAGetLastError();
    if (cause == WSAEADDRINUSE)
        error_set(error, "port %u: already in use", port);
    else
        error_set(error, "port %u: cannot listen there (error %d)", port, cause);
    if (listener != INVALID_SOCKET)
        closesocket(listener);
    return HOST_NO_SOCKET;
}

uint16_t host_socket_port(HostSocket socket)
{
    struct sockaddr_in address = {0};
    getsockname(socket, (struct sockaddr *)&address, &(int){sizeof address});
    return ntohs(address.sin_port);
}

HostSocket host_socket_accept(HostSocket listener)
{
    SOCKET socket = accept(listener, NULL, NULL);
    if (socket == INVALID_SOCKET)
        return HOST_NO_SOCKET;
    setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, (char *)&(int){1}, sizeof(int));
    return (HostSocket)socket;
}

void host_socket_close(HostSocket socket)
{
    closesocket(socket);
}

/* The process that holds this end of a connection, or 0. */
static DWORD owner_of(const struct sockaddr_in *local, const struct sockaddr_in *remote)
{
    MIB_TCPTABLE_OWNER_PID *table = NULL;
    DWORD size = 0, result, owner = 0;
    while ((result = GetExtendedTcpTable(table, &size, FALSE, AF_INET, TCP_TABLE_OWNER_PID_ALL,
                                         0)) == ERROR_INSUFFICIENT_BUFFER)
        table = alloc_resize(table, size);
    for (DWORD i = 0; table && result == NO_ERROR && !owner && i < table->dwNumEntries; i++) {
        const MIB_TCPROW_OWNER_PID *row = (MIB_TCPROW_OWNER_PID *)table->table + i;
        if (row->dwLocalAddr == local->sin_addr.s_addr &&
            (u_short)row->dwLocalPort == local->sin_port &&
            row->dwRemoteAddr == remote->sin_addr.s_addr &&
            (u_short)row->dwRemotePort == remote->sin_port)
            owner = row->dwOwningPid;
    }
    free(table);
    return owner;
}

typedef struct ProcessUser {
    TOKEN_USER token;
    BYTE room[SECURITY_MAX_SID_SIZE];
} ProcessUser;

static bool find_user(DWORD id, ProcessUser *user)
{
    HANDLE process = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, id), token = NULL;
    bool found = process && OpenProcessToken(process, TOKEN_QUERY, &token) &&
                 GetTokenInformation(token, TokenUser, user, sizeof *user, &(DWORD){0});
    if (token)
        CloseHandle(token);
    if (process)
        CloseHandle(process);
    return found;
}

/* TCP carries no credentials, but both ends are on this host, and Windows lists their owners. */
bool host_socket_peer_is_user(HostSocket socket)
{
    struct sockaddr_in own = {0}, peer = {0};
    ProcessUser ours, theirs;
    return getsockname(socket, (struct sockaddr *)&own, &(int){sizeof own}) == 0 &&
           getpeername(socket, (struct sockaddr *)&peer, &(int){sizeof peer}) == 0 &&
           find_user(GetCurrentProcessId(), &ours) && find_user(owner_of(&peer, &own), &theirs) &&
           EqualSid(ours.token.User.Sid, theirs.token.User.Sid);
}

bool host_socket_ready(HostSocket socket, unsigned wait_ms)
{
    return WSAPoll(&(WSAPOLLFD){.fd = socket, .events = POLLRDNORM}, 1, (int)wait_ms) > 0;
}

size_t host_socket_receive(HostSocket socket, void *data, size_t room)
{
    int got = recv(socket, data, (int)room, 0);
    return got > 0 ? (size_t)got : 0;
}

void host_socket_send(HostSocket socket, const void *data, size_t size)
{
    const char *bytes = data;
    for (int sent; size; bytes += sent, size -= (size_t)sent)
        if ((sent = send(socket, bytes, (int)MIN(size, INT32_MAX), 0)) < 0)
            return;
}
