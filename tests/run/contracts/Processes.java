import java.io.File;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;
import sun.misc.Signal;

class Processes extends Report {
    static String runChild(ProcessBuilder builder) throws Exception {
        Process child = builder.start();
        return new String(child.getInputStream().readAllBytes()) + child.waitFor();
    }

    static void startChild() {
        printResult("child", () -> runChild(new ProcessBuilder("sh", "-c", "test -e /proc/self/fd/9 && echo inherited; exit 3")));
    }

    static void searchPath() throws Exception {
        Files.createDirectories(Path.of("child/bin"));
        for (String name : List.of("child/only-child", "child/bin/relative")) {
            Files.writeString(Path.of(name), "echo ran $1").toFile().setExecutable(true);
        }
        Files.writeString(Path.of("child/bin/unexecutable"), "");
        for (String program : List.of("only-child", "relative", "unexecutable", "")) {
            var builder = new ProcessBuilder(program, "argument").directory(new File("child"));
            builder.environment().put("PATH", new File("child").getAbsolutePath());
            printResult(program, () -> runChild(builder));
        }
        Process child = new ProcessBuilder("cat").start();
        // The kernel has the child's arguments by the time that it copies a byte.
        child.getOutputStream().write(1);
        child.getOutputStream().flush();
        child.getInputStream().read();
        printResult("arguments", () -> child.info().arguments().map(List::of));
    }

    static void printEnvironment() {
        System.out.println(TimeZone.getDefault().getID() + " " + System.getProperty("user.home") + " " + System.getProperty("user.name"));
    }

    /** Standard input has the nanoTime of an earlier run on HotSpot. */
    static void compareNanoTime() {
        System.out.println(new Scanner(System.in).nextLong() < System.nanoTime());
    }

    static void printNanoTime() {
        System.out.println(System.nanoTime());
    }

    /** Starts a child that sends these signals to this process, once every thread has had time to block. */
    static void sendSignalsLater(String... names) throws Exception {
        var script = new StringBuilder();
        for (String name : names) script.append("sleep 0.3; kill -").append(name).append(' ').append(ProcessHandle.current().pid()).append(';');
        // The shell ends at once, so that no thread is waiting for it when the signal arrives.
        new ProcessBuilder("sh", "-c", "(" + script + ") >/dev/null 2>&1 &").start().waitFor();
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            // An idle reaper waits with a timeout, which would postpone the detection of a deadlock.
            if (thread.getName().startsWith("process reaper")) stopIdleReapers();
        }
    }

    static void stopIdleReapers() throws Exception {
        var field = Class.forName("java.lang.ProcessHandleImpl").getDeclaredField("processReaperExecutor");
        field.setAccessible(true);
        ((ExecutorService) field.get(null)).shutdown();
    }

    static void awaitTermination() throws Exception {
        var latch = new CountDownLatch(1);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        sendSignalsLater("TERM");
        latch.await();
    }

    static void awaitTerminationWithTemporaryFile() throws Exception {
        Files.createFile(Path.of("temporary")).toFile().deleteOnExit();
        sendSignalsLater("TERM");
        Thread.currentThread().join();
    }

    static void awaitHandler() throws Exception {
        var latch = new CountDownLatch(4);
        var signal = new Signal("USR1");
        Signal.handle(signal, received -> latch.countDown());
        for (int count = 0; count < 3; count++) Signal.raise(signal);
        sendSignalsLater("USR1");
        latch.await();
        System.out.println("woken " + new Signal("CLD").getNumber());
    }

    static synchronized void dumpThreads() throws Exception {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        sendSignalsLater("QUIT", "TERM");
        new CountDownLatch(1).await();
    }
}
