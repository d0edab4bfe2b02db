"""relay.py FROM TO: passes connections on, as `ssh -L` does. Each is a socket's path, or a port on
127.0.0.1. It prints the address that it listens on."""
import asyncio
import sys


async def pour(reader, writer):
    try:
        while data := await reader.read(1 << 16):
            writer.write(data)
            await writer.drain()
    finally:
        writer.close()


async def relay(source, target):
    async def pass_on(reader, writer):
        far_reader, far_writer = await (
            asyncio.open_connection("127.0.0.1", int(target)) if target.isdigit()
            else asyncio.open_unix_connection(target))
        await asyncio.gather(pour(reader, far_writer), pour(far_reader, writer),
                             return_exceptions=True)

    server = await (asyncio.start_server(pass_on, "127.0.0.1", int(source)) if source.isdigit()
                    else asyncio.start_unix_server(pass_on, source))
    print(server.sockets[0].getsockname()[1] if source.isdigit() else source, flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(relay(*sys.argv[1:]))
