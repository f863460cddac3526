// Child processes.
import java.io.*;
import java.util.*;

class Main {
    static ProcessBuilder shell(String script) { return new ProcessBuilder("sh", "-c", script); }

    static void show(Process process) throws Exception {
        System.out.println(new String(process.getInputStream().readAllBytes()).trim() + "|" + new String(process.getErrorStream().readAllBytes()).trim() + "|" + process.waitFor());
    }

    public static void main(String[] args) throws Exception {
        show(shell("echo out; echo err >&2; exit 3").start());
        show(shell("echo err >&2").redirectErrorStream(true).start());
        ProcessBuilder placed = shell("echo $GREETING; pwd").directory(new File("/"));
        placed.environment().put("GREETING", "a=b");
        show(placed.start());
        show(ProcessBuilder.startPipeline(List.of(shell("sleep 0.1; echo b; echo a"), new ProcessBuilder("sort"))).get(1));
        System.out.println(shell("echo inherited").inheritIO().start().waitFor());

        Process cat = new ProcessBuilder("cat").start();
        cat.getOutputStream().write("line\n".getBytes());
        cat.getOutputStream().flush();
        System.out.println(cat.inputReader().readLine() + " " + cat.isAlive() + " " + cat.toHandle().parent().get().equals(ProcessHandle.current()));
        System.out.println(ProcessHandle.current().children().anyMatch(child -> child.pid() == cat.pid()) + " " + cat.info().command().get().endsWith("cat"));
        cat.toHandle().destroy();
        System.out.println(cat.onExit().get().exitValue());
        try { new ProcessBuilder("/no/such/program").start(); } catch (IOException e) { System.out.println(e.getMessage().contains("No such file")); }
    }
}
