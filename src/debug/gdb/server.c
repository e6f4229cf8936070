#include "debug/gdb/server.h"

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <unistd.h>

#include "debug/gdb/packet.h"
#include "debug/gdb/stub.h"

/* Stands between the session and its host, to hear GDB's Ctrl+C while the machine runs. */
typedef struct Connection {
    int socket;
    Session *session;
    SessionHost host;
} Connection;

int gdb_listen(uint16_t port, Error *error)
{
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (listener >= 0 &&
        setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
        bind(listener, (struct sockaddr *)&address, sizeof address) == 0 &&
        listen(listener, 1) == 0)
        return listener;
    error_from_errno(error, phrase("port %u", port).text);
    if (listener >= 0)
        close(listener);
    return -1;
}

static void send_bytes(void *user, const char *bytes, size_t count)
{
    for (ssize_t sent; count; bytes += sent, count -= (size_t)sent)
        if ((sent = send(((Connection *)user)->socket, bytes, count, MSG_NOSIGNAL)) < 0)
            return; /* the next read finds that GDB has gone */
}

/* While it waits for an answer, GDB sends nothing but acknowledgements and Ctrl+C. */
static void hear_interrupt(Connection *connection)
{
    uint8_t byte;
    ssize_t count;
    while ((count = recv(connection->socket, &byte, 1, MSG_DONTWAIT | MSG_PEEK)) == 1 &&
           byte == '+')
        recv(connection->socket, &byte, 1, 0);
    connection->session->interrupted |= count == 0 || (count == 1 && byte == GDB_INTERRUPT);
}

static Clock grant(void *context)
{
    Connection *connection = context;
    hear_interrupt(connection);
    return connection->host.grant(connection->host.context);
}

static void listen_to_both(void *context)
{
    Connection *connection = context;
    hear_interrupt(connection);
    if (connection->host.listen)
        connection->host.listen(connection->host.context);
}

static bool await(Session *session, int file)
{
    do
        session->interrupted = false;
    while (!session_await(session, file) && !session->closing);
    return !session->closing;
}

static void converse(Connection *connection)
{
    Session *session = connection->session;
    GdbStub *stub = gdb_stub_create(session, (GdbLink){connection, send_bytes, statement_run_line});
    uint8_t byte;
    for (bool going = true; going && await(session, connection->socket) &&
                            recv(connection->socket, &byte, 1, 0) == 1;) {
        session->host = (SessionHost){connection, grant, NULL, listen_to_both};
        going = gdb_stub_feed(stub, byte);
        session->host = connection->host;
    }
    gdb_stub_destroy(stub);
}

/* A web page can make a browser post packets to a port here, but not without a method first. */
static bool speaks_as_gdb(Connection *connection)
{
    uint8_t first;
    return await(connection->session, connection->socket) &&
           recv(connection->socket, &first, 1, MSG_PEEK) == 1 &&
           (first == '+' || first == '$' || first == GDB_INTERRUPT);
}

void gdb_serve(int listener, Session *session)
{
    struct sockaddr_in address = {0};
    getsockname(listener, (struct sockaddr *)&address, &(socklen_t){sizeof address});
    log_line(session_log(session), "waiting for GDB: target remote 127.0.0.1:%u",
             ntohs(address.sin_port));
    for (bool served = false; !served && await(session, listener);) {
        Connection connection = {accept4(listener, NULL, NULL, SOCK_CLOEXEC), session,
                                 session->host};
        if (connection.socket < 0)
            continue;
        setsockopt(connection.socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
        served = speaks_as_gdb(&connection);
        if (served)
            converse(&connection);
        close(connection.socket);
    }
}
