#include "debug/gdb/server.h"

#include "base/host/socket.h"
#include "debug/debugger_commands.h"
#include "debug/gdb/packet.h"
#include "debug/gdb/stub.h"

/* Stands between the session and its host, to hear GDB's Ctrl+C while the machine runs. */
typedef struct GdbConnection {
    HostSocket socket;
    Session *session;
    SessionHost host;
    size_t taken, count;
    uint8_t received[4096];
} GdbConnection;

static bool is_ready(const GdbConnection *connection, unsigned wait_ms)
{
    return connection->taken < connection->count || host_socket_ready(connection->socket, wait_ms);
}

/* The next byte, or EOF once GDB has gone. The caller counts it as taken, or leaves it there. */
static int peek(GdbConnection *connection)
{
    if (connection->taken == connection->count) {
        connection->count = host_socket_receive(connection->socket, connection->received,
                                                sizeof connection->received);
        connection->taken = 0;
    }
    return connection->count ? connection->received[connection->taken] : EOF;
}

static void send_bytes(void *user, const char *bytes, size_t count)
{
    host_socket_send(((GdbConnection *)user)->socket, bytes, count);
}

/* While it waits for an answer, GDB sends nothing but acknowledgements and Ctrl+C. */
static void poll_interrupt(GdbConnection *connection)
{
    while (is_ready(connection, 0)) {
        int byte = peek(connection);
        connection->session->interrupted |= byte == EOF || byte == GDB_INTERRUPT;
        if (byte != '+')
            return;
        connection->taken++;
    }
}

static Clock grant(void *context)
{
    GdbConnection *connection = context;
    poll_interrupt(connection);
    return connection->host.grant(connection->host.context);
}

static void listen_to_both(void *context)
{
    GdbConnection *connection = context;
    poll_interrupt(connection);
    if (connection->host.listen)
        connection->host.listen(connection->host.context);
}

static bool await(const GdbConnection *connection)
{
    Session *session = connection->session;
    while (!session->closing && !is_ready(connection, SESSION_IDLE_MS)) {
        session_idle(session);
        session->interrupted = false;
    }
    session->interrupted = false;
    return !session->closing;
}

static void serve_connection(GdbConnection *connection)
{
    Session *session = connection->session;
    GdbStub *stub = gdb_stub_create(session, (GdbLink){connection, send_bytes, debugger_run_line});
    int byte;
    for (bool going = true; going && await(connection) && (byte = peek(connection)) != EOF;) {
        connection->taken++;
        session->host = (SessionHost){connection, grant, NULL, listen_to_both};
        going = gdb_stub_feed(stub, (uint8_t)byte);
        session->host = connection->host;
    }
    gdb_stub_destroy(stub);
}

/* GDB's `monitor` commands read and write this user's files. */
static bool is_the_users(const GdbConnection *connection)
{
    bool is_user = host_socket_peer_is_user(connection->socket);
    if (!is_user)
        log_once(session_log(connection->session),
                 "refused a connection to the GDB port that is not this user's");
    return is_user;
}

/* A web page can make a browser post packets to a port here, but not without a method first. */
static bool speaks_as_gdb(GdbConnection *connection)
{
    int first = await(connection) ? peek(connection) : EOF;
    return first == '+' || first == '$' || first == GDB_INTERRUPT;
}

bool gdb_serve(uint16_t port, Session *session, Error *error)
{
    HostSocket listener = host_socket_listen(port, error);
    if (listener == HOST_NO_SOCKET)
        return false;
    log_line(session_log(session), "waiting for GDB: target remote 127.0.0.1:%u",
             host_socket_port(listener));
    const GdbConnection waiting = {listener, .session = session};
    for (bool served = false; !served && await(&waiting);) {
        GdbConnection connection = {host_socket_accept(listener), session, .host = session->host};
        if (connection.socket == HOST_NO_SOCKET)
            continue;
        served = is_the_users(&connection) && speaks_as_gdb(&connection);
        if (served)
            serve_connection(&connection);
        host_socket_close(connection.socket);
    }
    host_socket_close(listener);
    return true;
}
