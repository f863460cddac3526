// TCP, UDP and Unix domain sockets and selectors, on the loopback interface.
import java.io.*;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.concurrent.*;

class Main {
    static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
    static final SocketAddress ANY_PORT = new InetSocketAddress(LOOPBACK, 0);

    static <T> Future<T> inBackground(Callable<T> action) {
        var task = new FutureTask<>(action);
        new Thread(task).start();
        return task;
    }

    static void streams() throws Exception {
        try (var server = new ServerSocket(0, 1, LOOPBACK)) {
            var echoed = inBackground(() -> { try (Socket peer = server.accept()) { return peer.getInputStream().transferTo(peer.getOutputStream()); } });
            try (var client = new Socket(LOOPBACK, server.getLocalPort())) {
                client.setTcpNoDelay(true);
                client.setSoLinger(true, 3);
                System.out.println(client.getTcpNoDelay() + " " + client.getSoLinger() + " " + client.getLocalAddress());
                client.setSoTimeout(20);
                try { client.getInputStream().read(); } catch (SocketTimeoutException e) { System.out.println(e); }
                client.setSoTimeout(0);
                inBackground(() -> { client.getOutputStream().write(new byte[1 << 21]); client.shutdownOutput(); return null; });
                System.out.println(client.getInputStream().readAllBytes().length + " " + echoed.get());
            }
            try { new ServerSocket(server.getLocalPort(), 1, LOOPBACK); } catch (BindException e) { System.out.println(e.getClass()); }
            var accepting = inBackground(server::accept);
            Thread.sleep(50);
            server.close();
            try { accepting.get(); } catch (ExecutionException e) { System.out.println(e.getCause().getClass()); }
        }
        // A port that is ours, and on which nothing listens.
        try (var bound = new Socket()) {
            bound.bind(ANY_PORT);
            new Socket(LOOPBACK, bound.getLocalPort());
        } catch (ConnectException e) { System.out.println(e); }
    }

    static void selectors() throws Exception {
        try (var selector = Selector.open(); var server = ServerSocketChannel.open().bind(ANY_PORT); var client = SocketChannel.open()) {
            server.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
            System.out.println(selector.select(10) + " " + server.accept());
            inBackground(selector::wakeup);
            System.out.println(selector.select());
            client.configureBlocking(false);
            client.connect(server.getLocalAddress());
            System.out.println(selector.select(key -> System.out.println("acceptable " + key.isAcceptable())));
            while (!client.finishConnect()) Thread.yield();
            try (SocketChannel peer = server.accept()) {
                System.out.println(peer.getRemoteAddress().equals(client.getLocalAddress()) + " " + client.read(ByteBuffer.allocate(9)));
                client.register(selector, SelectionKey.OP_READ);
                peer.write(ByteBuffer.allocate(5));
                System.out.println(selector.select() + " " + client.read(ByteBuffer.allocate(9)));
            }
        }
    }

    static void others() throws Exception {
        try (var first = new DatagramSocket(ANY_PORT); var second = new DatagramSocket(ANY_PORT)) {
            first.send(new DatagramPacket("ping".getBytes(), 4, second.getLocalSocketAddress()));
            var packet = new DatagramPacket(new byte[9], 9);
            second.receive(packet);
            System.out.println(new String(packet.getData(), 0, packet.getLength()) + " " + packet.getSocketAddress().equals(first.getLocalSocketAddress()));
        }
        try (var server = ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(null); var client = SocketChannel.open(server.getLocalAddress())) {
            client.write(ByteBuffer.allocate(3));
            System.out.println(server.accept().read(ByteBuffer.allocate(9)));
            Files.delete(((UnixDomainSocketAddress) server.getLocalAddress()).getPath());
        }
        System.out.println(InetAddress.getByName("localhost").isLoopbackAddress() + " " + NetworkInterface.getByInetAddress(LOOPBACK).isLoopback());
    }

    public static void main(String[] args) throws Exception {
        streams();
        selectors();
        others();
    }
}
