import java.io.IOException;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;

class Sockets extends Report {
    static final InetSocketAddress LOOPBACK = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    /** The close returns only after another thread has read the unsent bytes. */
    static void closeWithLinger() throws Exception {
        var listener = ServerSocketChannel.open().bind(LOOPBACK);
        var client = SocketChannel.open(listener.getLocalAddress());
        var server = listener.accept();
        client.configureBlocking(false);
        long sentCount = 0;
        for (int count; (count = client.write(ByteBuffer.allocate(1 << 16))) > 0;) sentCount += count;
        client.configureBlocking(true);
        client.setOption(StandardSocketOptions.SO_LINGER, 3600);
        var reader = new java.util.concurrent.FutureTask<>(() -> {
            Thread.sleep(100);
            return server.socket().getInputStream().readAllBytes().length;
        });
        new Thread(reader).start();
        client.close();
        System.out.println(reader.get() == sentCount);
    }

    static void connectToFullBacklog() throws Exception {
        var address = UnixDomainSocketAddress.of("socket");
        var listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(address, 1);
        var connector = new Thread(() -> printOutcome("connect", () -> {
            for (int count = 0; count < 4; count++) SocketChannel.open(address);
        }));
        connector.start();
        Thread.sleep(200);
        for (int count = 0; count < 4; count++) listener.accept();
        connector.join();
        for (int length : new int[] {106, 107}) {
            printOutcome("path of " + length, () -> SocketChannel.open(StandardProtocolFamily.UNIX).bind(UnixDomainSocketAddress.of("x".repeat(length))));
        }
    }

    static void reportErrors() throws Exception {
        var listener = ServerSocketChannel.open().bind(LOOPBACK);
        var client = SocketChannel.open(listener.getLocalAddress());
        listener.accept().setOption(StandardSocketOptions.SO_LINGER, 0).close();
        printOutcome("write after reset", () -> {
            while (true) client.write(ByteBuffer.allocate(1));
        });

        var receiver = DatagramChannel.open().bind(LOOPBACK);
        var sender = DatagramChannel.open().bind(LOOPBACK);
        receiver.connect(sender.getLocalAddress());
        sender.send(ByteBuffer.allocate(0), receiver.getLocalAddress());
        printResult("empty datagram", () -> receiver.read(ByteBuffer.allocate(8)));
        printExceptionClass("peer credentials", () -> SocketChannel.open(StandardProtocolFamily.UNIX).getOption(jdk.net.ExtendedSocketOptions.SO_PEERCRED));
        for (var option : new java.util.TreeSet<>(sender.supportedOptions().stream().map(Object::toString).toList())) {
            printResult(option, () -> sender.getOption(sender.supportedOptions().stream().filter(each -> each.name().equals(option)).findAny().get()));
        }
        printResult("type of service", () -> DatagramChannel.open(StandardProtocolFamily.INET).setOption(StandardSocketOptions.IP_TOS, 0x21).getOption(StandardSocketOptions.IP_TOS));
    }

    /** A close must end a write that is blocked on a full pipe after a part of its bytes. */
    static void closeDuringWrite() throws Exception {
        var channel = FileChannel.open(java.nio.file.Path.of("fifo"), java.nio.file.StandardOpenOption.READ, java.nio.file.StandardOpenOption.WRITE);
        var buffer = ByteBuffer.allocateDirect(4 << 20);
        var writer = new Thread(() -> {
            try {
                channel.write(buffer);
            } catch (IOException closedFirst) {
                // The outcome is the same: some bytes remain.
            }
        });
        writer.start();
        Thread.sleep(200);
        channel.close();
        writer.join();
        System.out.println(buffer.hasRemaining());
    }
}
