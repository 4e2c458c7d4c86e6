"""Runs first in a sandbox's network: opens listening sockets there, hands them to the relay, and becomes the sandbox.

The relay then answers them from outside. Nothing of it runs where the scanner can see it. This is a script that uses
the standard library alone.
"""

import os
import socket
import sys


def main(handover: str, addresses: str, *command: str) -> None:
    sockets = []
    for kind, address, port in (entry.split(":") for entry in addresses.split(",")):
        opened = socket.socket(socket.AF_INET, socket.SOCK_DGRAM if kind == "udp" else socket.SOCK_STREAM)
        opened.bind((address, int(port)))
        if kind == "tcp":
            opened.listen(128)
        sockets.append(opened)
    # A socket's path is limited to about 100 bytes, which a temporary folder alone can pass.
    folder, name = os.path.split(handover)
    os.chdir(folder)
    with socket.socket(socket.AF_UNIX) as relay:
        relay.connect(name)
        socket.send_fds(relay, [b"."], [opened.fileno() for opened in sockets])
    os.execv(command[0], command)


if __name__ == "__main__":
    main(*sys.argv[1:])
