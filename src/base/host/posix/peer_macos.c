#include <arpa/inet.h>
#include <libproc.h>
#include <stdlib.h>
#include <unistd.h>

#undef MIN
#undef MAX

#include "base/alloc.h"
#include "base/host/socket.h"

enum { MOST_PROCESSES = 8192, MOST_DESCRIPTORS = 4096 };

static bool holds_end(pid_t process, const struct sockaddr_in *local,
                      const struct sockaddr_in *remote)
{
    struct proc_fdinfo *list = alloc_zeroed(MOST_DESCRIPTORS * sizeof *list);
    int bytes = proc_pidinfo(process, PROC_PIDLISTFDS, 0, list, MOST_DESCRIPTORS * sizeof *list);
    bool found = false;
    for (int i = 0; !found && i < bytes / (int)sizeof *list; i++) {
        struct socket_fdinfo info;
        const struct in_sockinfo *ends = &info.psi.soi_proto.pri_tcp.tcpsi_ini;
        found = list[i].proc_fdtype == PROX_FDTYPE_SOCKET &&
                proc_pidfdinfo(process, list[i].proc_fd, PROC_PIDFDSOCKETINFO, &info,
                               sizeof info) == sizeof info &&
                info.psi.soi_kind == SOCKINFO_TCP && ends->insi_lport == local->sin_port &&
                ends->insi_fport == remote->sin_port &&
                ends->insi_laddr.ina_46.i46a_addr4.s_addr == local->sin_addr.s_addr;
    }
    free(list);
    return found;
}

/* TCP carries no credentials, so this looks for the other end in the user's own processes. */
bool host_socket_peer_is_user(HostSocket socket)
{
    struct sockaddr_in own = {0}, peer = {0};
    if (getsockname((int)socket, (struct sockaddr *)&own, &(socklen_t){sizeof own}) != 0 ||
        getpeername((int)socket, (struct sockaddr *)&peer, &(socklen_t){sizeof peer}) != 0)
        return false;
    pid_t processes[MOST_PROCESSES];
    int bytes = proc_listpids(PROC_UID_ONLY, geteuid(), processes, sizeof processes);
    for (int i = 0; i < bytes / (int)sizeof *processes; i++)
        if (holds_end(processes[i], &peer, &own))
            return true;
    return false;
}
