/* drop_file WINDOW URI: drops a file on an X window by the XDND protocol, as a file manager does.
 */
#include <X11/Xlib.h>
#include <stdlib.h>
#include <string.h>

#define ATOM(name) XInternAtom(display, name, False)

enum { XDND_VERSION = 5 };

static void send_message(Display *display, Window to, Atom type, const long data[5])
{
    XEvent event = {.xclient = {ClientMessage, .window = to, .message_type = type, .format = 32}};
    memcpy(event.xclient.data.l, data, sizeof event.xclient.data.l);
    XSendEvent(display, to, False, NoEventMask, &event);
}

static void hand_over(Display *display, const XSelectionRequestEvent *request, const char *uri)
{
    XChangeProperty(display, request->requestor, request->property, request->target, 8,
                    PropModeReplace, (const unsigned char *)uri, (int)strlen(uri));
    XEvent answer = {.xselection = {SelectionNotify, .requestor = request->requestor,
                                    .selection = request->selection, .target = request->target,
                                    .property = request->property, .time = request->time}};
    XSendEvent(display, request->requestor, False, NoEventMask, &answer);
}

int main(int argc, char **argv)
{
    Display *display = argc == 3 ? XOpenDisplay(NULL) : NULL;
    if (!display)
        return 2;
    Window target = strtoul(argv[1], NULL, 10);
    Window source = XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
    XSetSelectionOwner(display, ATOM("XdndSelection"), source, CurrentTime);
    send_message(display, target, ATOM("XdndEnter"),
                 (long[5]){(long)source, XDND_VERSION << 24, (long)ATOM("text/uri-list")});
    send_message(display, target, ATOM("XdndPosition"),
                 (long[5]){(long)source, [4] = (long)ATOM("XdndActionCopy")});
    send_message(display, target, ATOM("XdndDrop"), (long[5]){(long)source});

    XEvent event;
    do {
        XNextEvent(display, &event);
        if (event.type == SelectionRequest)
            hand_over(display, &event.xselectionrequest, argv[2]);
    } while (event.type != ClientMessage || event.xclient.message_type != ATOM("XdndFinished"));
    XCloseDisplay(display);
    return 0;
}
